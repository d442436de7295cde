//! One known pair, taken through the stages of a run until it is lost.

use diglot_core::{Cause, Document, Loss, PagePair, Reason};
use serde::Serialize;

use super::{Bare, Credit, Findings, JudgedBead, holds_word};

/// Two pages that are known to translate each other, in either order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct KnownPair {
    /// Their addresses.
    pub urls: [String; 2],
    /// A rare word of one of them, which proves that it is still the same page.
    pub probe: Option<String>,
    /// A piece of each, of which one translates the other.
    pub fragments: Option<[String; 2]>,
}

/// What a known pair must get past, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hurdle {
    /// Both pages still answer.
    Online,
    /// They still hold the key's words.
    Unchanged,
    /// They are on one site.
    OneSite,
    /// The run has that site.
    SiteCrawled,
    /// The run has both pages.
    PagesCrawled,
    /// Both gave text.
    Read,
    /// Each got its own language.
    Languages,
    /// They were paired with each other.
    Paired,
    /// The fragments were aligned with each other.
    Aligned,
    /// That sentence pair was written.
    Written,
}

impl Hurdle {
    /// All of them, in order, each with what holds of the pairs that get past it.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Online, "Both pages still answer"),
        (Self::Unchanged, "They hold the key's words"),
        (Self::OneSite, "They are on one site"),
        (Self::SiteCrawled, "The site is in the run"),
        (Self::PagesCrawled, "Both pages are in the run"),
        (Self::Read, "Both gave text"),
        (Self::Languages, "Each got its language"),
        (Self::Paired, "The pages are paired"),
        (Self::Aligned, "The fragments are aligned"),
        (Self::Written, "The sentence pair is written"),
    ];
}

/// Where and why a known pair was lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Setback {
    /// Where.
    pub stage: Hurdle,
    /// A short name for the kind of cause.
    pub cause: &'static str,
    /// The page or text concerned.
    pub detail: String,
}

/// How a pair was found, which is unsaid if it has no fragments; or how it was lost.
pub type Outcome = Result<Option<Credit>, Setback>;

/// What came of fetching an address anew.
#[derive(Clone, Copy)]
pub enum Live<'a> {
    /// It was not tried, or may not be fetched.
    Unknown,
    /// It is gone, and this is how that showed.
    Dead(&'a str),
    /// It answered, with these pages if they could be read.
    Answered(&'a [Document]),
}

impl KnownPair {
    /// Which of the key's words its `pages` lack. A page that is not at hand lacks none.
    pub fn lacks(&self, pages: [&[Document]; 2]) -> Option<&str> {
        let blocks = |side: usize| pages[side].iter().flat_map(|page| &page.blocks);
        let is_at_hand = |side| blocks(side).next().is_some();
        let probe = self.probe.as_deref().filter(|probe| {
            (0..2).all(|side| is_at_hand(side) && !blocks(side).any(|b| holds_word(&b.text, probe)))
        });
        let fragment = self.fragments.iter().flatten().enumerate().find(|&(side, fragment)| {
            let text: String = blocks(side).map(|block| block.text.as_str()).collect();
            is_at_hand(side) && !Bare::new(&text).holds(&Bare::new(fragment))
        });
        probe.or(fragment.map(|(_, fragment)| fragment.as_str()))
    }
}

/// Follows a pair through the `findings` of its first page's site, which may be the second's too.
pub fn follow(
    pair: &KnownPair,
    is_one_site: bool,
    findings: &Findings,
    live: [Live; 2],
) -> Outcome {
    let lose = |stage, cause, detail: &str| Setback { stage, cause, detail: detail.to_owned() };
    let places = pair.urls.each_ref().map(|url| findings.locate(url));
    // What the run captured counts, even if the page has gone or changed since.
    let mut pages = places.map(|place| place.map_or(&[][..], |url| findings.captures(url)));
    for side in 0..2 {
        match live[side] {
            _ if !pages[side].is_empty() => {}
            Live::Dead(how) => {
                return Err(lose(Hurdle::Online, "dead", &format!("{}: {how}", pair.urls[side])));
            }
            Live::Answered(fetched) => pages[side] = fetched,
            Live::Unknown => {}
        }
    }
    if let Some(words) = pair.lacks(pages) {
        return Err(lose(Hurdle::Unchanged, "changed", words));
    } else if !is_one_site {
        return Err(lose(Hurdle::OneSite, "two-sites", "--site joins them"));
    } else if findings.is_empty() {
        return Err(lose(Hurdle::SiteCrawled, "site-missing", ""));
    }
    let [Some(first), Some(second)] = places else {
        return Err(match places {
            [None, None] => lose(Hurdle::PagesCrawled, "both-missing", ""),
            _ => lose(
                Hurdle::PagesCrawled,
                "one-missing",
                &pair.urls[usize::from(places[0].is_some())],
            ),
        });
    };
    for url in [first, second] {
        if findings.captures(url).iter().all(|page| page.blocks.is_empty()) {
            let loss = findings.losses(url).iter().max_by_key(|loss| loss.reason);
            let cause = loss.map_or(Reason::Empty, |loss| loss.reason);
            return Err(lose(Hurdle::Read, cause.name(), url));
        }
    }
    let urls = [first, second].map(|url| findings.standing(url));
    let twins = findings.twins(urls[0]);
    let is_right = |twins: &&PagePair| {
        let paired = [&*twins.src_url, &*twins.trg_url];
        paired == urls || paired == [urls[1], urls[0]]
    };
    let Some(twins) = twins.filter(is_right) else { return Err(why_unpaired(findings, urls)) };

    let Some(fragments) = &pair.fragments else { return Ok(None) };
    let mut fragments = fragments.each_ref().map(|text| Bare::new(text));
    let judged = || findings.beads(twins).filter(|bead| bead.dropped != Some(Reason::Unmatched));
    let credit = |fragments: &[Bare; 2], test: &dyn Fn(&JudgedBead) -> bool| {
        Credit::of(fragments, judged().filter(|pair| test(pair)).map(|pair| pair.bare()))
    };
    // On a page that is its own twin, the addresses cannot tell which fragment is the source.
    if twins.src_url != urls[0] || (urls[0] == urls[1] && credit(&fragments, &|_| true).is_none()) {
        fragments.reverse();
    }
    if let Some(credit) = credit(&fragments, &|pair| pair.dropped.is_none()) {
        return Ok(Some(credit));
    }
    let overlaps = |pair: &JudgedBead, side: usize| {
        pair.bare()[side].holds(&fragments[side]) || fragments[side].holds(&pair.bare()[side])
    };
    let size = |pair: &&JudgedBead| pair.texts[0].len();
    let shown = |pair: &JudgedBead| pair.texts.join(Loss::BETWEEN_SIDES);
    let both = judged().filter(|pair| (0..2).all(|side| overlaps(pair, side)));
    let dropped = both.filter(|pair| pair.dropped.is_some()).max_by_key(size);
    if let Some(pair) = dropped.filter(|_| credit(&fragments, &|_| true).is_some()) {
        return Err(lose(Hurdle::Written, pair.dropped.map_or("", Reason::name), &shown(pair)));
    }
    let holds_one =
        |pair: &&JudgedBead| (0..2).any(|side| pair.bare()[side].holds(&fragments[side]));
    Err(match judged().find(holds_one) {
        Some(pair) => lose(Hurdle::Aligned, "misaligned", &shown(pair)),
        None => lose(Hurdle::Aligned, "unmatched", ""),
    })
}

/// Why two pages that have text were not paired with each other.
fn why_unpaired(findings: &Findings, urls: [&str; 2]) -> Setback {
    let lose = |stage, cause, detail| Setback { stage, cause, detail };
    let mut sides = [0; 2];
    for (side, url) in sides.iter_mut().zip(urls) {
        let loss = findings.page_loss(url);
        let lang = findings.captures(url).first().map(|page| page.lang).unwrap_or_default();
        *side = match (findings.twins(url), loss.map(|loss| loss.reason)) {
            (Some(twins), _) => usize::from(twins.src_url != url),
            (_, Some(Reason::NoTwin)) => usize::from(
                loss.is_some_and(|loss| loss.cause != Cause::Language(findings.langs[0])),
            ),
            (_, Some(Reason::WeakTwin | Reason::RejectedTwin)) => {
                usize::from(findings.contenders(url).all(|pair| pair.src_url != url))
            }
            // A page that has no loss here belongs to another of the run's corpora.
            (_, reason) => {
                let cause = reason.unwrap_or(Reason::OtherLanguage).name();
                return lose(Hurdle::Languages, cause, format!("{url} is in {lang}"));
            }
        };
    }
    if sides[0] == sides[1] {
        let detail = format!("both are in {}", findings.langs[sides[0]]);
        return lose(Hurdle::Languages, "same-language", detail);
    }
    match urls.into_iter().find_map(|url| findings.twins(url)) {
        Some(wrong) => lose(
            Hurdle::Paired,
            "paired-wrongly",
            format!("{} with {}", wrong.src_url, wrong.trg_url),
        ),
        None => {
            let mut together = findings.contenders(urls[0]);
            let found = together.find(|pair| pair.src_url == urls[1] || pair.trg_url == urls[1]);
            let detail = match found.and_then(|pair| pair.score) {
                Some(score) => format!("they scored {score:.3}"),
                None => "no evidence proposed them".to_owned(),
            };
            lose(Hurdle::Paired, "not-paired", detail)
        }
    }
}
