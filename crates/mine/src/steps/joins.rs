//! Which domains make up one site.

use std::collections::BTreeMap;

use diglot_address::site;
use diglot_job::Result;
use diglot_store::Sorted;

use super::Run;

/// Sets of joined domains, each named after its first in alphabetical order.
#[derive(Default)]
pub(super) struct Joins {
    parents: BTreeMap<String, String>,
    /// A document and its translation are one site, whatever their addresses.
    is_all_one: bool,
}

impl Joins {
    /// Joins the domains that the user does, and those that declare `alternates` on each other. Each
    /// of those has two domains in order, and whether it is the first that declares it.
    pub fn new(run: &Run, mut alternates: Sorted<[String; 2], bool>) -> Result<Self> {
        let mut joins = Self { is_all_one: run.settings.twins, ..Self::default() };
        while let Some((domains, is_forward)) = alternates.pop()? {
            if alternates.take(&domains)?.contains(&!is_forward) {
                joins.join(&domains[0], &domains[1]);
            }
        }
        for hosts in run.settings.sites.iter().flat_map(|hosts| hosts.windows(2)) {
            joins.join(&site_of_host(&hosts[0]), &site_of_host(&hosts[1]));
        }
        for pair in &run.given {
            joins.join(&site(&pair.src_url), &site(&pair.trg_url));
        }
        Ok(joins)
    }

    pub fn name<'a>(&'a self, mut domain: &'a str) -> &'a str {
        while let Some(parent) = self.parents.get(domain) {
            domain = parent;
        }
        if self.is_all_one { "" } else { domain }
    }

    fn join(&mut self, a: &str, b: &str) {
        let (a, b) = (self.name(a), self.name(b));
        if a != b {
            self.parents.insert(a.max(b).to_owned(), a.min(b).to_owned());
        }
    }
}

fn site_of_host(host: &str) -> String {
    if host.contains("://") { site(host) } else { site(&format!("http://{host}/")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_are_transitive_and_named_alike_in_any_order() {
        for pairs in [[("c", "d"), ("a", "b"), ("d", "b")], [("b", "d"), ("d", "c"), ("b", "a")]] {
            let mut joins = Joins::default();
            pairs.iter().for_each(|(a, b)| joins.join(a, b));
            assert_eq!(["a", "b", "c", "d", "e"].map(|s| joins.name(s)), ["a", "a", "a", "a", "e"]);
        }
    }
}
