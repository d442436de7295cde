//! The licence that a page states, as an SPDX identifier.

/// The addresses of licences that do not spell their identifiers, by how they open.
const ADDRESSES: [(&str, &str); 10] = [
    ("creativecommons.org/publicdomain/zero/1.0", "CC0-1.0"),
    ("creativecommons.org/publicdomain/mark/1.0", "CC-PDM-1.0"),
    ("apache.org/licenses/license-2.0", "Apache-2.0"),
    ("gnu.org/licenses/fdl-1.3", "GFDL-1.3-only"),
    ("nationalarchives.gov.uk/doc/open-government-licence/version/2", "OGL-UK-2.0"),
    ("nationalarchives.gov.uk/doc/open-government-licence/version/3", "OGL-UK-3.0"),
    ("open.canada.ca/en/open-government-licence-canada", "OGL-Canada-2.0"),
    ("ouvert.canada.ca/fr/licence-du-gouvernement-ouvert-canada", "OGL-Canada-2.0"),
    ("etalab.gouv.fr/licence-ouverte-open-licence", "etalab-2.0"),
    ("opendatacommons.org/licenses/odbl", "ODbL-1.0"),
];
/// Those that go on with one.
const REGISTRIES: [&str; 3] =
    ["spdx.org/licenses/", "opensource.org/licenses/", "opensource.org/license/"];

/// The identifier for the address of a licence, or for a name such as `CC BY-SA 4.0`.
pub(crate) fn identifier(statement: &str) -> Option<&'static str> {
    let lower = statement.trim().to_ascii_lowercase();
    let address = lower.split_once("//").map_or(&*lower, |it| it.1).trim_start_matches("www.");
    let address = address.split(['?', '#']).next()?;
    if let Some((_, id)) = ADDRESSES.iter().find(|(start, _)| address.starts_with(start)) {
        return Some(id);
    }
    let name = if let Some(path) = address.strip_prefix("creativecommons.org/licenses/") {
        // A deed in another language is the same licence, but a country's port is not.
        let is_part =
            |it: &&str| !it.is_empty() && !it.starts_with("deed") && !it.starts_with("legalcode");
        path.split('/').take_while(is_part).fold("cc".to_owned(), |name, part| name + "-" + part)
    } else if let Some(name) = REGISTRIES.iter().find_map(|start| address.strip_prefix(start)) {
        name.trim_end_matches('/').trim_end_matches(".html").to_owned()
    } else {
        address.replace(' ', "-")
    };
    spdx::identifiers::LICENSES.iter().map(|it| it.name).find(|id| id.eq_ignore_ascii_case(&name))
}

/// Whether a link that ends some `markup` is in the credit of a picture or the like.
pub(crate) fn is_credit(markup: &str) -> bool {
    const REACH: usize = 600;
    const WORKS: &str = "photo foto image imagen imagem immagine picture bild illustration icon фото 图片 写真 画像";
    let near =
        markup[markup.ceil_char_boundary(markup.len().saturating_sub(REACH))..].to_lowercase();
    let block = ["<p>", "<p ", "<div", "<li", "<footer", "<figcaption"]
        .iter()
        .filter_map(|it| near.rfind(it));
    let block = &near[block.max().unwrap_or(0)..];
    let mut texts = block.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    block.starts_with("<figcaption")
        || texts.any(|text| WORKS.split(' ').any(|it| text.contains(it)))
}

/// What a page's statements come to. Those in its head are about the page, and outrank links in its
/// text, which may be about a picture. Statements of one rank must agree.
#[derive(Default)]
pub(crate) struct Statements {
    in_head: Option<Option<&'static str>>,
    in_text: Option<Option<&'static str>>,
}

impl Statements {
    pub fn add(&mut self, statement: &str, is_in_head: bool) {
        let (id, rank) =
            (identifier(statement), if is_in_head { &mut self.in_head } else { &mut self.in_text });
        *rank = Some(id.filter(|_| rank.is_none_or(|earlier| earlier == id)));
    }

    pub fn licence(&self) -> Option<String> {
        self.in_head.or(self.in_text).flatten().map(str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_names_become_identifiers() {
        for (statement, id) in [
            ("https://creativecommons.org/licenses/by-sa/4.0/deed.fr", Some("CC-BY-SA-4.0")),
            ("//creativecommons.org/licenses/by-nc/4.0/?ref=chooser-v1", Some("CC-BY-NC-4.0")),
            ("http://creativecommons.org/licenses/by/3.0/igo/legalcode", Some("CC-BY-3.0-IGO")),
            ("http://creativecommons.org/licenses/by/3.0/pl/", None),
            ("https://creativecommons.org/licenses/by/", None),
            ("https://creativecommons.org/publicdomain/zero/1.0/", Some("CC0-1.0")),
            ("https://spdx.org/licenses/MIT.html", Some("MIT")),
            (" CC BY 4.0", Some("CC-BY-4.0")),
            ("https://example.org/mit", None),
            ("All rights reserved", None),
        ] {
            assert_eq!(identifier(statement), id, "{statement}");
        }
    }
}
