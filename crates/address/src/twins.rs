//! Addresses that differ only in their language markers.
//!
//! Each address yields a few keys, which are what is left of it once markers of its own language
//! are taken out. Twins share a key, so no address is compared with all the others.

use diglot_core::Lang;
use foldhash::HashMap;

use crate::canonical::{Address, is_listed};
use crate::layouts::to_original;
use crate::learn::learn;
use crate::marker::{LANGUAGE_PARAMETERS, language_word, subdomain};
use crate::pattern::DOCUMENT_TYPES;
use crate::site::public_suffix;
use crate::twin::Twin;

/// Every combination of markers gives a key, so their number is capped.
const MAX_MARKERS: usize = 4;

/// The most targets that one key proposes, as when a site has many regional editions.
const MAX_CANDIDATES: usize = 8;

/// Stands for a marker too weak to be simply dropped: `report_e` matches `report_f`, but
/// `vitamin-e` does not match `vitamin`.
const WEAK: char = '\0';

/// The twins among one site's addresses, by known markers and then by the site's own patterns.
///
/// `langs` are the languages of the sources and of the targets. A page may be in several pairs:
/// these are candidates, for content to confirm.
pub fn twins(sources: &[&str], targets: &[&str], langs: [Lang; 2]) -> Vec<Twin> {
    let keys: [Vec<_>; 2] = [(sources, langs[0]), (targets, langs[1])]
        .map(|(urls, lang)| urls.iter().map(|url| keys(url, lang)).collect());
    let marked = by_markers(&keys, targets);
    let mut explained = keys.each_ref().map(|keys| vec![false; keys.len()]);
    for &(source, target) in &marked {
        (explained[0][source], explained[1][target]) = (true, true);
    }
    let open = explained.map(|done| (0..done.len()).filter(|&at| !done[at]).collect::<Vec<_>>());
    let twin = |(source, target)| Twin { source, target, strength: 0.0 };
    let mut twins: Vec<_> = marked.into_iter().map(twin).collect();
    if open.iter().all(|open| !open.is_empty()) {
        let lower =
            |keys: &Vec<String>| keys.first().map(|key| key.to_lowercase()).unwrap_or_default();
        let [sources, targets]: [Vec<_>; 2] = keys.map(|keys| keys.iter().map(lower).collect());
        twins.extend(learn([&sources, &targets], open, langs));
    }
    twins
}

/// What is left of an address without any of its markers of `lang`. The versions of a page share it.
pub fn unmarked(url: &str, lang: Lang) -> String {
    keys(url, lang).pop().unwrap_or_default()
}

/// The positions of the sources and targets that share a key, sorted.
fn by_markers(
    [source_keys, target_keys]: &[Vec<Vec<String>>; 2],
    targets: &[&str],
) -> Vec<(usize, usize)> {
    // Filling in order of address keeps the cap from depending on the order of the input.
    let mut order: Vec<_> = (0..targets.len()).collect();
    order.sort_by_key(|&target| targets[target]);
    let mut by_key: HashMap<&str, Vec<usize>> = HashMap::default();
    for target in order {
        for key in &target_keys[target] {
            by_key.entry(key).or_default().push(target);
        }
    }
    let mut pairs = Vec::new();
    for (source, keys) in source_keys.iter().enumerate() {
        for candidates in keys.iter().filter_map(|key| by_key.get(key.as_str())) {
            let others = (candidates.iter().take(MAX_CANDIDATES))
                .filter(|&&target| target_keys[target][0] != keys[0]);
            pairs.extend(others.map(|&target| (source, target)));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// How to take one marker out of an address.
enum Edit {
    Host(String),
    /// An empty replacement removes the segment.
    Segment(usize, String),
    DropParameter(usize),
}

/// The canonical address, and then what each combination of edits leaves of it.
fn keys(url: &str, lang: Lang) -> Vec<String> {
    let Some(mut address) = Address::parse(url) else { return Vec::new() };
    let written = address.clone();
    to_original(&mut address.segments);
    let edits = edits(&address, lang);
    let key = |chosen: usize| {
        let mut key = address.clone();
        for (_, edit) in edits.iter().enumerate().filter(|(i, _)| chosen >> i & 1 == 1) {
            match edit {
                Edit::Host(host) => key.host.clone_from(host),
                Edit::Segment(at, rest) => key.segments[*at].clone_from(rest),
                Edit::DropParameter(at) => key.query[*at].0.clear(),
            }
        }
        key.segments.retain(|segment| !segment.is_empty());
        key.query.retain(|(name, _)| !name.is_empty());
        without_type(&key)
    };
    let moved = (written.segments != address.segments).then(|| without_type(&written));
    moved.into_iter().chain((0..1 << edits.len()).map(key)).collect()
}

fn without_type(address: &Address) -> String {
    let mut key = address.to_string();
    if let Some((stem, extension)) = key.rsplit_once('.')
        && is_listed(DOCUMENT_TYPES, extension)
    {
        key.truncate(stem.len());
    }
    key
}

fn edits(address: &Address, lang: Lang) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (at, (name, value)) in address.query.iter().enumerate() {
        // A value such as `1` or `1036` means what the site says it does.
        let is_marker = match language_word(value, &[lang]) {
            Some(marked) => lang.accepts(marked),
            None => is_listed(LANGUAGE_PARAMETERS, name),
        };
        edits.extend(is_marker.then_some(Edit::DropParameter(at)));
    }
    for (at, segment) in address.segments.iter().enumerate() {
        edits.extend(without_marker(segment, lang).map(|rest| Edit::Segment(at, rest)));
    }
    edits.extend(unmarked_host(address, lang).map(Edit::Host));
    edits.truncate(MAX_MARKERS);
    edits
}

fn unmarked_host(address: &Address, lang: Lang) -> Option<String> {
    let host = &address.host;
    if let Some(label) = subdomain(address)
        && let Some(rest) = without_marker(label, lang)
    {
        return Some(format!("{rest}{}", &host[label.len()..]).trim_start_matches('.').to_owned());
    }
    // A country's domain may hold any language, and its twin may be in another country or `.com`.
    let suffix = public_suffix(host)?.0;
    let is_country = suffix.rsplit('.').next()?.len() == 2 && suffix.len() <= "com.au".len();
    is_country.then(|| format!("{}com", &host[..host.len() - suffix.len()]))
}

/// What is left of a path segment or a host's label without its marker of `lang`, if it has one.
fn without_marker(name: &str, lang: Lang) -> Option<String> {
    let marks = |word: &str| language_word(word, &[lang]).is_some_and(|it| lang.accepts(it));
    if marks(name) {
        return Some(String::new());
    }
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    if extension.get(1..).is_some_and(marks) {
        return Some(stem.to_owned());
    }
    if marks(stem) {
        return Some(extension.to_owned());
    }
    // Only the ends count: the `de` of `vin-de-table` is a word.
    let separators = || stem.match_indices(['-', '_', '.']).map(|(at, _)| at);
    if let Some(at) = separators().find(|&at| marks(&stem[at + 1..])) {
        return Some(format!("{}{extension}", &stem[..at]));
    }
    if let Some(at) = separators().rfind(|&at| marks(&stem[..at])) {
        return Some(name[at + 1..].to_owned());
    }
    let (rest, last_word) = stem.split_at(last_word_start(stem));
    (marks(last_word) || is_initial(last_word, lang)).then(|| format!("{rest}{WEAK}{extension}"))
}

/// Where the last word begins: after a digit or a separator, or at a change to capitals.
fn last_word_start(stem: &str) -> usize {
    let lower = stem.trim_end_matches(|c: char| c.is_lowercase());
    lower.trim_end_matches(|c: char| c.is_uppercase()).len()
}

/// Whether `word` is the first letter of the language's code or of its English name.
fn is_initial(word: &str, lang: Lang) -> bool {
    let english = match lang.language() {
        "de" => "g",
        "es" => "s",
        "nl" => "d",
        "zh" => "c",
        code => &code[..1],
    };
    word.eq_ignore_ascii_case(english) || word.eq_ignore_ascii_case(&lang.language()[..1])
}
