//! The words before a number that say what it is. The lists are model-written.

use super::Kind;
use crate::is_unspaced;

/// How far before a number a cue may stand, in characters.
const REACH: usize = 28;

/// A word that ends in a star stands for all that open so.
const PHONE: &str = "tel tél tlf tfno ph phone* telef* teleph* téléph* teléf* fax telefax mobil* móvil \
    portable cell cellulare celular handy whatsapp hotline helpline call dial ring sms appel* \
    composez joindre llam* ruf* anruf* chiam* ligue bel bellen puhel* puh simu zadzwoń тел \
    телефон* факс звон* позвон* τηλ* هاتف الهاتف فاكس اتصل تلفن טלפון फ़ोन फोन ফোন thoại \
    電話 电话 手机 手機 传真 傳真 致电 拨打 携帯 전화* 팩스* โทร";
const ACCOUNT: &str = "account acct compte konto* cuenta conto conta rekening* card carte tarjeta \
    karte* kreditkarte* ssn счет* счёт* карт* حساب الحساب खाता 账号 帳號 账户 卡号 口座 계좌*";
/// Numbers of other kinds, which may have the same shapes.
const OTHERS: &str = "isbn issn doi ean version rfc cve siren siret vat tva iva";

pub enum Cue {
    Of(Kind),
    Other,
}

/// The last cue near the end of a text.
pub fn last(before: &str) -> Option<Cue> {
    let start = before.char_indices().rev().take(REACH).last()?.0;
    let near = before[start..].to_lowercase();
    near.rsplit(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).find_map(|word| {
        let is_cue = |cue: &str| match cue.strip_suffix('*') {
            Some(stem) => word.starts_with(stem),
            None if cue.starts_with(is_unspaced) => word.contains(cue),
            None => word.trim_matches(|c: char| !c.is_alphanumeric()) == cue,
        };
        let lists = [
            (PHONE, Cue::Of(Kind::Phone)),
            (ACCOUNT, Cue::Of(Kind::Account)),
            (OTHERS, Cue::Other),
        ];
        lists.into_iter().find(|(list, _)| list.split(' ').any(is_cue)).map(|it| it.1)
    })
}
