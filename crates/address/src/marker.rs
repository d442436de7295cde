//! The words by which addresses name languages.

use diglot_core::Lang;

use crate::canonical::{Address, is_listed};
use crate::layouts::{is_locale_file, locale};
use crate::site::domain;

/// Codes that are taken for a language even when it was not asked for. Rarer ones, and those such
/// as `id`, `hr` and `my`, more often mean something else.
const COMMON_CODES: &str = "ar bg bn ca cs cy da de el en es et eu fa fi fr gl he hi hu hy it ja \
    ka kk km ko lt lv mk mt nb nl nn no pl pt ro ru si sk sl sq sr sv sw ta th tr uk ur vi zh \
    eng fra fre deu ger spa ita por rus jpn zho kor nld";

/// Country codes and abbreviations that sites use in place of a language's code.
const STAND_INS: [(&str, &str); 15] = [
    ("br", "pt-BR"),
    ("chs", "zh-Hans"),
    ("cht", "zh-Hant"),
    ("cn", "zh-CN"),
    ("cz", "cs"),
    ("dk", "da"),
    ("esp", "es"),
    ("gr", "el"),
    ("jp", "ja"),
    ("kr", "ko"),
    ("se", "sv"),
    ("sp", "es"),
    ("tw", "zh-TW"),
    ("ua", "uk"),
    ("vn", "vi"),
];

/// Query parameters that choose a language.
pub(crate) const LANGUAGE_PARAMETERS: &str = "lang language lng locale hl l lg la ln clang langue \
    idioma sprache lingua culture langid lang_id langtype lcid setlang uselang";

/// The language that `word` stands for, if the whole of it is a code such as `fr`, `deu` or `pt_BR`.
///
/// A code that is rare, or is also an ordinary word, counts only for a `wanted` language.
pub fn language_code(word: &str, wanted: &[Lang]) -> Option<Lang> {
    if !(2..=16).contains(&word.len()) {
        return None;
    }
    let mut subtags = word.split(['-', '_']);
    let first = subtags.next().filter(|first| matches!(first.len(), 2 | 3))?;
    let is_subtag = |subtag: &str| match subtag.len() {
        2 => subtag.bytes().all(|byte| byte.is_ascii_alphabetic()),
        _ if is_listed("latn cyrl arab hans hant 419 cmn yue chs cht", subtag) => true,
        // A number or a word, as in `en-001` or `de-1996`, is seldom an area or a variant.
        _ => (wanted.iter().flat_map(|lang| [lang.region(), lang.variant()]).flatten())
            .any(|it| it.eq_ignore_ascii_case(subtag)),
    };
    if !subtags.all(is_subtag) {
        return None;
    }
    let is_wanted = |lang: &Lang| wanted.iter().any(|wanted| wanted.same_language(*lang));
    let lang: Lang = word.parse().ok()?;
    if let Some(language) = lang.region()
        && (is_listed("be ch lu us gb", first) || is_listed("ca-en ca-fr ca_en ca_fr", word))
        && is_listed(COMMON_CODES, language)
    {
        return format!("{language}-{first}").parse().ok();
    }
    if is_wanted(&lang) || is_listed(COMMON_CODES, first) {
        return Some(lang);
    }
    let (_, tag) = STAND_INS.iter().find(|(stand_in, _)| stand_in.eq_ignore_ascii_case(word))?;
    tag.parse().ok().filter(is_wanted)
}

/// The language that `word` stands for, by code or by name.
pub(crate) fn language_word(word: &str, wanted: &[Lang]) -> Option<Lang> {
    language_code(word, wanted).or_else(|| Lang::from_name(word))
}

/// The language that an address plainly marks, in its query, folders, file name or subdomain.
///
/// A country's top-level domain and a one-letter suffix are too weak to count.
pub fn marked_language(url: &str, wanted: &[Lang]) -> Option<Lang> {
    let address = Address::parse(url)?;
    let mut parameters =
        address.query.iter().filter(|(name, _)| is_listed(LANGUAGE_PARAMETERS, name));
    (parameters.find_map(|(_, value)| language_word(value, wanted)))
        .or_else(|| {
            let stem = address.segments.last()?.split('.').next()?;
            language_code(stem, wanted).filter(|_| is_locale_file(url))
        })
        .or_else(|| in_folders(&address.segments, wanted))
        .or_else(|| locale(&address.segments))
        .or_else(|| in_subdomain(&address, wanted))
        .or_else(|| in_file_name(address.segments.last()?, wanted))
}

fn in_folders(segments: &[String], wanted: &[Lang]) -> Option<Lang> {
    let is_wanted = |lang: Lang| wanted.iter().any(|wanted| wanted.same_language(lang));
    let (depth, lang) = segments.iter().enumerate().find_map(|(depth, segment)| {
        // Below the top, a language's name is more often a topic, as in `/courses/french`.
        let read = if depth == 0 { language_word } else { language_code };
        Some((depth, read(segment, wanted)?))
    })?;
    // `/ca/en/` is a country and then a language, but `/en/it/` is a language and then a topic.
    let may_be_country =
        segments[depth].len() == 2 && !is_listed("cs da el en fa he hi ja ko zh", &segments[depth]);
    match segments.get(depth + 1).and_then(|next| language_code(next, wanted)) {
        Some(next) if may_be_country && (is_wanted(next) || !is_wanted(lang)) => Some(next),
        _ => Some(lang),
    }
}

fn in_subdomain(address: &Address, wanted: &[Lang]) -> Option<Lang> {
    language_word(subdomain(address)?, wanted)
}

/// The first label of the host, unless it belongs to the registrable domain.
pub(crate) fn subdomain(address: &Address) -> Option<&str> {
    if address.scheme == "file" {
        return Some(&address.host);
    }
    let (label, _) = address.host.split_once('.')?;
    (domain(&address.host)? != address.host).then_some(label)
}

/// Finds `intro.fr.html`, `intro.html.fr` and `intro_fr.html`.
fn in_file_name(name: &str, wanted: &[Lang]) -> Option<Lang> {
    let (stem, extension) = name.rsplit_once('.')?;
    // After one dot only, `pl` is Perl.
    let dotted = stem.rsplit_once('.').and_then(|(_, inner)| {
        let is_page = is_listed("html htm", inner);
        language_code(if is_page { extension } else { inner }, wanted)
    });
    // A hyphen parts the words of a slug, as in `try-it.html`, so only an underscore counts.
    dotted.or_else(|| {
        stem.match_indices('_').find_map(|(at, _)| language_code(&stem[at + 1..], wanted))
    })
}
