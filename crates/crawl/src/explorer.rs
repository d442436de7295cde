//! What a site's pages say about where to go next.

use std::collections::{HashMap, HashSet};

use diglot_address::{Sitemap, marked_language, resolve, site, twins};
use diglot_core::{Document, Lang, LinkKind};
use url::{Origin, Url};
use xxhash_rust::xxh3::xxh3_64;

use crate::cookies::{self, Jar};
use crate::fetch::Response;
use crate::frontier::{Frontier, Purpose, Visit};
use crate::missing::wording;
use crate::swaps::Swaps;

/// The first pages are compared with each other for twins that no link declares.
const FIRST_PAGES: usize = 24;
/// Times that asking for a page in another language may fail more than it works.
const VARIANT_PATIENCE: i32 = 2;

/// A site's bounds, and what has been learned of it.
pub struct Explorer<'a> {
    pub frontier: Frontier,
    langs: &'a [Lang],
    /// Every site of the crawl. Each has an explorer of its own.
    all_sites: &'a HashSet<String>,
    own_site: String,
    max_depth: u32,
    hosts: HashSet<String>,
    swaps: Swaps,
    first_pages: Vec<(String, Lang)>,
    /// Hashes of the blocks seen, less their digits.
    texts: HashSet<u64>,
    seen_langs: HashSet<Lang>,
    /// The cookies that choosing each language set.
    cookies: HashMap<Lang, (Origin, Jar)>,
    variant_credit: HashMap<Lang, i32>,
}

/// `www.example.org` and `example.org` count as one host.
fn host(url: &Url) -> String {
    let name = url.host_str().unwrap_or_default().trim_start_matches("www.");
    url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"))
}

fn follow(base: &str, href: &str) -> Option<Url> {
    let mut url = Url::parse(&resolve(base, href)?)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_username("").and(url.set_password(None)).ok().map(|()| url)
}

impl<'a> Explorer<'a> {
    pub fn new(
        seeds: &[Url],
        langs: &'a [Lang],
        all_sites: &'a HashSet<String>,
        max_depth: u32,
    ) -> Self {
        let mut frontier = Frontier::new(langs);
        for url in seeds.iter().filter_map(|seed| follow(seed.as_str(), "")) {
            frontier.hurry(Visit::new(url, Purpose::Seed, 0));
        }
        Self {
            frontier,
            langs,
            all_sites,
            own_site: site(seeds[0].as_str()),
            max_depth,
            hosts: seeds.iter().map(host).collect(),
            swaps: Swaps::default(),
            first_pages: Vec::new(),
            texts: HashSet::new(),
            seen_langs: HashSet::new(),
            cookies: HashMap::new(),
            variant_credit: langs.iter().map(|&lang| (lang, VARIANT_PATIENCE)).collect(),
        }
    }

    pub fn next(&mut self) -> Option<Visit> {
        let is_lost =
            self.langs.iter().any(|lang| !self.seen_langs.iter().any(|&seen| lang.accepts(seen)));
        self.frontier.next(is_lost)
    }

    pub fn is_home(&self, url: &Url) -> bool {
        self.hosts.contains(&host(url))
    }

    fn may_join(&self, url: &Url) -> bool {
        let other = site(url.as_str());
        other == self.own_site || !self.all_sites.contains(&other)
    }

    /// The cookies that choose the language which a visit asks for.
    pub fn cookies(&self, visit: &Visit) -> Jar {
        let Purpose::Variant(lang) = visit.purpose else { return Jar::new() };
        let own = self.cookies.get(&lang).filter(|(origin, _)| *origin == visit.url.origin());
        own.map(|(_, jar)| jar.clone()).unwrap_or_default()
    }

    pub fn add_sitemap(&mut self, base: &Url, href: &str) {
        if let Some(url) = follow(base.as_str(), href)
            && self.is_home(&url)
            && self.max_depth > 0
            && marked_language(url.as_str(), self.langs).is_none_or(|it| self.frontier.wants(it))
        {
            self.frontier.add_sitemap(Visit::new(url, Purpose::Sitemap, 0));
        }
    }

    pub fn read_sitemap(&mut self, visit: &Visit, sitemap: Sitemap) {
        sitemap.sitemaps.iter().for_each(|href| self.add_sitemap(&visit.url, href));
        for (href, alternates) in sitemap.pages {
            let Some(page) = follow(visit.url.as_str(), &href).filter(|url| self.is_home(url))
            else {
                continue;
            };
            let own = alternates.iter().find(|link| link.href == href).and_then(|link| link.lang);
            for (link, url) in alternates
                .iter()
                .filter_map(|link| Some((link, follow(page.as_str(), &link.href)?)))
            {
                let Some(lang) =
                    link.lang.filter(|&lang| self.frontier.wants(lang) && self.may_join(&url))
                else {
                    continue;
                };
                own.filter(|&own| self.frontier.wants(own))
                    .inspect(|&own| self.swaps.learn([page.as_str(), url.as_str()], [own, lang]));
                self.frontier.add(Visit::new(url, Purpose::Twin, 1), Some(lang));
            }
            self.frontier.add(Visit::new(page, Purpose::Page, 1), own);
        }
    }

    /// Takes any answer, after what it holds. Fails where redirects lead nowhere.
    pub fn read_response(
        &mut self,
        visit: &Visit,
        status: u16,
        response: &Response,
    ) -> Result<(), &'static str> {
        if let Purpose::Guess(swap) = visit.purpose {
            self.swaps.record(swap, status == 200);
        }
        let marked = marked_language(visit.url.as_str(), self.langs);
        if let Some(&lang) =
            self.langs.iter().find(|lang| marked.is_some_and(|marked| lang.accepts(marked)))
        {
            let jar = cookies::set_by(response);
            self.cookies.extend((!jar.is_empty()).then(|| (lang, (visit.url.origin(), jar))));
        }
        let target = response.location().and_then(|href| follow(visit.url.as_str(), href));
        target.map_or(Ok(()), |url| self.redirect(visit, url))
    }

    fn redirect(&mut self, visit: &Visit, url: Url) -> Result<(), &'static str> {
        let is_moved_seed = visit.purpose == Purpose::Seed && self.may_join(&url);
        self.hosts.extend(is_moved_seed.then(|| host(&url)));
        if !self.is_home(&url) && host(&url) != host(&visit.url) {
            return Ok(());
        }
        let purpose =
            if let Purpose::Guess(_) = visit.purpose { Purpose::Page } else { visit.purpose };
        let to = Visit { url, purpose, depth: visit.depth, redirects: visit.redirects + 1 };
        self.frontier.redirect(visit, to)
    }

    pub fn read_page(&mut self, visit: &Visit, response: &Response, page: &Document) {
        let address = visit.url.as_str();
        let base = page
            .base
            .as_ref()
            .and_then(|base| resolve(address, base))
            .unwrap_or_else(|| address.to_owned());
        let links = page.links.iter().filter(|link| link.kind != LinkKind::Image);
        let links: Vec<_> =
            links.filter_map(|link| Some((link, follow(&base, &link.href)?))).collect();
        // A page that does nothing but lead on is a redirect.
        let refresh = links.iter().find(|(link, _)| link.kind == LinkKind::Refresh);
        let forward = refresh.filter(|(_, url)| page.blocks.is_empty() && *url != visit.url);
        if let Some((_, url)) = forward {
            let _ = self.redirect(visit, url.clone());
        }
        if self.max_depth == 0 {
            return;
        }
        // Another host joins the site only if it declares a twin back on it.
        if !self.is_home(&visit.url) {
            if !links
                .iter()
                .any(|(link, url)| link.kind == LinkKind::Alternate && self.is_home(url))
            {
                return;
            }
            self.hosts.insert(host(&visit.url));
        }
        let marked = marked_language(address, self.langs);
        let lang = marked.unwrap_or(page.lang);
        let is_wanted = self.frontier.wants(lang)
            || page.declared.is_some_and(|lang| self.frontier.wants(lang));
        let is_new = self.has_new_text(page);
        if forward.is_none() {
            self.frontier.record(&visit.url, is_new, is_wanted);
        }
        self.seen_langs.insert(lang);

        let own_links = links.iter().map(|(_, url)| url).filter(|it| host(it) == host(&visit.url));
        self.frontier.sessions.learn(&visit.url, || wording(&visit.url, page), own_links);

        if is_wanted {
            self.compare_first_pages(address, lang);
            for (twin, swap) in self.swaps.twins(address, lang) {
                let twin = follow(&twin, "").filter(|url| self.is_home(url));
                twin.into_iter().for_each(|url| {
                    self.frontier.hurry(Visit::new(url, Purpose::Guess(swap), visit.depth))
                });
            }
        }
        self.ask_variants(visit, response, page.lang, marked.is_some());
        for (link, url) in links {
            if page.nofollow || link.kind == LinkKind::NoFollow {
                continue;
            }
            let is_reachable =
                self.is_home(&url) || (link.kind == LinkKind::Alternate && self.may_join(&url));
            match link.lang.filter(|&other| self.frontier.wants(other) && other != lang) {
                Some(other) if is_reachable && (is_wanted || !self.is_home(&url)) => {
                    is_wanted.then(|| self.swaps.learn([address, url.as_str()], [lang, other]));
                    self.frontier.hurry(Visit::new(url, Purpose::Twin, visit.depth));
                }
                _ if self.is_home(&url) && visit.depth < self.max_depth => {
                    self.frontier.add(Visit::new(url, Purpose::Page, visit.depth + 1), link.lang);
                }
                _ if self.is_home(&url) => {
                    self.frontier.note_deeper(Visit::new(url, Purpose::Page, 0), link.lang);
                }
                _ => {}
            }
        }
    }

    fn has_new_text(&mut self, page: &Document) -> bool {
        let words = page.blocks.iter().map(|block| block.text.replace(char::is_numeric, ""));
        words.filter(|words| self.texts.insert(xxh3_64(words.as_bytes()))).count() > 0
    }

    fn compare_first_pages(&mut self, address: &str, lang: Lang) {
        if self.first_pages.len() < FIRST_PAGES {
            for (other, other_lang) in
                self.first_pages.iter().filter(|(_, other)| !other.same_language(lang))
            {
                if !twins(&[address], &[other], [lang, *other_lang]).is_empty() {
                    self.swaps.learn([address, other], [lang, *other_lang]);
                }
            }
            self.first_pages.push((address.to_owned(), lang));
        }
    }

    /// Asks for a page again in the other languages, where a header or a cookie may choose.
    fn ask_variants(&mut self, visit: &Visit, response: &Response, got: Lang, is_marked: bool) {
        if let Purpose::Variant(asked) = visit.purpose {
            *self.variant_credit.entry(asked).or_default() +=
                if asked.accepts(got) { 1 } else { -1 };
        } else if !is_marked {
            let varies = response
                .all("vary")
                .any(|names| names.to_ascii_lowercase().contains("accept-language"));
            for &lang in self.langs.iter().filter(|lang| !lang.accepts(got)) {
                let credit = self.variant_credit[&lang];
                // A server need not say that it varies, so the seed is always tried.
                let is_likely =
                    varies || self.cookies.contains_key(&lang) || credit > VARIANT_PATIENCE;
                if credit > 0 && (is_likely || visit.purpose == Purpose::Seed) {
                    self.frontier.hurry(Visit::new(
                        visit.url.clone(),
                        Purpose::Variant(lang),
                        visit.depth,
                    ));
                }
            }
        }
    }
}
