//! The paths that a host reserves against text and data mining, by the W3C's TDMRep.

use serde_json::Value;
use url::Url;

use crate::fetch::Response;
use crate::pattern::{Path, Pattern};
use crate::robots::MAX_BYTES;

pub const ADDRESS: &str = "/.well-known/tdmrep.json";

/// Each pattern with whether it reserves.
pub struct Reservations(Vec<(Pattern, bool)>);

impl Reservations {
    /// An answer that is no list of rules reserves nothing.
    pub fn new(response: &Response) -> Self {
        let text = response.text(MAX_BYTES).filter(|_| response.status == 200);
        let rules: Vec<Value> = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        let rule = |rule: &Value| {
            let value = &rule["tdm-reservation"];
            let reserves = *value == 1 || *value == "1" || *value == true;
            Some((Pattern::new(rule["location"].as_str()?.as_bytes()), reserves))
        };
        Self(rules.iter().filter_map(rule).collect())
    }

    /// The first rule that matches decides.
    pub fn cover(&self, url: &Url) -> bool {
        let path = Path::of(url);
        self.0.iter().find(|(pattern, _)| pattern.matches(&path)).is_some_and(|rule| rule.1)
    }
}
