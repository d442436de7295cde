//! The cookies without which a site lets no visitor in.
//!
//! Any other is forgotten at the end of its redirects, so that no choice of language sticks.

use std::collections::{BTreeMap, HashMap};

use diglot_address::language_code;
use url::{Origin, Url};

use crate::fetch::Response;

/// More than this many for one origin are not kept.
const MAX_COOKIES: usize = 50;

/// Values by name.
pub type Jar = BTreeMap<String, String>;

/// The cookies that an answer sets.
pub fn set_by(response: &Response) -> Jar {
    let pairs = response.all("set-cookie").filter_map(|it| it.split(';').next()?.split_once('='));
    pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect()
}

#[derive(Default)]
pub struct Cookies {
    /// Those with which redirects led back to where they began.
    passes: HashMap<Origin, Jar>,
    /// The addresses that have just redirected to each other, with what each set.
    trail: Vec<(Url, Jar)>,
    /// Where the last of them leads.
    target: Option<Url>,
}

impl Cookies {
    /// The header for a request, in which the `chosen` cookies overrule the kept ones.
    pub fn header(&mut self, url: &Url, chosen: &Jar) -> Option<String> {
        if self.target.as_ref() != Some(url) {
            self.trail.clear();
        }
        let passing = self.on_trail(url).filter(|(_, value)| language_code(value, &[]).is_none());
        let passes = self.passes.get(&url.origin()).into_iter().flatten();
        let all: BTreeMap<_, _> = passes.chain(passing).chain(chosen).collect();
        let pairs: Vec<_> = all.iter().map(|(name, value)| format!("{name}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }

    fn on_trail(&self, url: &Url) -> impl Iterator<Item = (&String, &String)> {
        let own = self.trail.iter().filter(|(hop, _)| hop.origin() == url.origin());
        own.flat_map(|(_, jar)| jar)
    }

    pub fn note(&mut self, url: &Url, response: &Response) {
        self.target = response.location().and_then(|href| url.join(href).ok());
        let Some(target) = &mut self.target else { return };
        target.set_fragment(None);
        let target = target.clone();
        self.trail.push((url.clone(), set_by(response)));
        if self.trail.iter().any(|(hop, _)| *hop == target) {
            let set = self.on_trail(&target).map(|(name, value)| (name.clone(), value.clone()));
            let set: Vec<_> = set.collect();
            let passes = self.passes.entry(target.origin()).or_default();
            passes.extend(set);
            while passes.len() > MAX_COOKIES {
                passes.pop_last();
            }
        }
    }
}
