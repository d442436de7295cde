//! The words before a number that say what it is. The lists are model-written.

use super::Kind;
use crate::is_unspaced;

/// How far before a number a cue may stand, in characters.
const REACH: usize = 28;

/// A word that ends in a star stands for all that open so. One that ends in a colon needs that.
const PHONE: &str = "t: tel tél tlf tfno ph phone* telef* teleph* téléph* teléf* fax telefax mob mobil* \
    móvil portable cell cellulare celular handy whatsapp hotline helpline call dial ring sms appel* \
    composez joindre contact* kontakt* llam* ruf* anruf* chiam* ligue bel bellen puhel* puh simu \
    zadzwoń тел телефон* факс звон* позвон* τηλ* هاتف الهاتف فاكس اتصل تلفن טלפון फ़ोन फोन ফোন thoại \
    電話 电话 手机 手機 传真 傳真 致电 拨打 携帯 전화* 팩스* โทร";
const ACCOUNT: &str = "account acct iban rib kto compte konto* konta cuenta conto conta rekening* card \
    carte tarjeta karte* kreditkarte* ssn счет* счёт* карт* حساب الحساب खाता 账号 帳號 账户 卡号 口座 계좌*";
/// Numbers of other kinds, which may have the same shapes.
const OTHERS: &str = "isbn issn doi ean upc sku ref réf reference référence artikel* version rfc cve \
    siren siret vat tva iva";
/// What may stand between a label and its number, besides short words.
const NUMBER: &str = "number numéro número numero nummer номер 番号 号码 號碼 번호";

/// A word that says what kind of number follows.
#[derive(Clone, Copy)]
pub struct Cue {
    /// None for a number that is no one's.
    pub kind: Option<Kind>,
    /// Whether it is the number's label, and not only near it.
    pub is_label: bool,
    /// Whether a colon says so.
    pub has_colon: bool,
}

/// The last cue near the end of a text.
pub fn last(before: &str) -> Option<Cue> {
    let start = before.char_indices().rev().take(REACH).last()?.0;
    let near =
        NUMBER.split(' ').fold(before[start..].to_lowercase(), |near, it| near.replace(it, ""));
    let (has_colon, mut is_label) = (near.trim_end().ends_with([':', '：']), true);
    for word in near.rsplit(|c: char| c.is_whitespace() || c.is_ascii_punctuation()) {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        // How many characters of the word follow a cue in it.
        let after = |cue: &str| match (cue.strip_suffix('*'), cue.strip_suffix(':')) {
            (Some(stem), _) => word.starts_with(stem).then_some(0),
            (_, Some(letter)) => (word == letter && has_colon).then_some(0),
            _ if cue.starts_with(is_unspaced) => Some(word.rsplit_once(cue)?.1.chars().count()),
            _ => (word == cue).then_some(0),
        };
        for (list, kind) in
            [(PHONE, Some(Kind::Phone)), (ACCOUNT, Some(Kind::Account)), (OTHERS, None)]
        {
            if let Some(after) = list.split(' ').filter_map(after).min() {
                return Some(Cue { kind, is_label: is_label && after <= 1, has_colon });
            }
        }
        is_label &= word.chars().count() <= 3;
    }
    None
}
