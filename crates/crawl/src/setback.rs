//! New answers that must not take the place of a good copy, since they tell of the site's troubles
//! and not of the page.

use diglot_core::{Document, LinkKind};
use url::Url;

use crate::frontier::{Purpose, Visit};
use crate::missing::wording;
use crate::options::{Finding, Host};
use crate::record::RENDERED;
use crate::render::scripted;
use crate::shared::MAX_PAGE_BYTES;
use crate::source::Obtained;

#[derive(Default)]
pub struct Setbacks {
    /// The wording of a notice that the site shows in the place of its pages.
    notice: Option<u64>,
}

impl Setbacks {
    /// Why the `old` copy is to stay, if it is.
    pub fn judge(
        &mut self,
        host: &dyn Host,
        visit: &Visit,
        [new, old]: [&Obtained; 2],
    ) -> Option<&'static str> {
        let is_rendered = |it: &Obtained| it.record.field(RENDERED).is_some();
        match new.response.status {
            401 | 403 => Some("it is now refused"),
            200 if new.response.decoded(MAX_PAGE_BYTES).is_none() => Some("it came damaged"),
            200 if is_rendered(old) && !is_rendered(new) && scripted(&new.response).is_some() => {
                Some("only --render can refresh it")
            }
            200 if self.is_notice(host, visit, [new, old]) => Some("a notice stands in its place"),
            _ => None,
        }
    }

    /// A notice is known by a first page that no longer leads into the site.
    fn is_notice(&mut self, host: &dyn Host, visit: &Visit, [new, old]: [&Obtained; 2]) -> bool {
        let is_seed = visit.purpose == Purpose::Seed;
        if !is_seed && self.notice.is_none() {
            return false;
        }
        let read = |it: &Obtained| match host.read(&it.record.readable()) {
            Finding::Page(page) => Some(page),
            _ => None,
        };
        let Some(page) = read(new) else { return false };
        let wording = wording(&visit.url, &page);
        let has_links = |page: &Document| leads_into_site(&visit.url, page);
        if is_seed && !has_links(&page) && read(old).is_some_and(|old| has_links(&old)) {
            self.notice = Some(wording);
        }
        self.notice == Some(wording)
    }
}

fn leads_into_site(url: &Url, page: &Document) -> bool {
    let links = page.links.iter().filter(|link| link.kind != LinkKind::Image);
    let mut targets = links.filter_map(|link| Some((link.kind, url.join(&link.href).ok()?)));
    targets.any(|(kind, to)| {
        kind == LinkKind::Refresh || (to.host() == url.host() && to.path() != url.path())
    })
}
