//! How the parts of a DOCX, PPTX or XLSX file point at each other.

use diglot_core::Reason;
use foldhash::HashMap;

use super::package::{Package, part_name};
use super::xml::{Element, each_element};
use crate::refusal::Refusal;

/// The kind and the name of each part that one points at, by id.
#[derive(Default)]
pub struct Relationships(HashMap<String, (String, String)>);

impl Relationships {
    pub fn of(package: &mut Package, part: &str) -> Result<Self, Refusal> {
        let (folder, name) = part.rsplit_once('/').unwrap_or_default();
        let entry = |element: &Element| {
            let kind = element.attribute("Type")?.rsplit('/').next()?.to_owned();
            let target = element.attribute("Target")?;
            let target = if kind == "hyperlink" { target } else { part_name(part, &target) };
            Some((element.attribute("Id")?, (kind, target)))
        };
        let mut all = HashMap::default();
        let xml = package.text(&format!("{folder}/_rels/{name}.rels"))?;
        each_element(&xml, |element| all.extend(entry(&element)))?;
        Ok(Self(all))
    }

    /// Where an element leads, if it names a link.
    pub fn address(&self, element: &Element) -> Option<&str> {
        self.0.get(&element.relationship()?).map(|it| it.1.as_str())
    }

    /// The parts of a kind. Their order in the file changes whenever it is saved, so they are sorted.
    pub fn parts(&self, kind: &str) -> Vec<&str> {
        let of_kind = self.0.values().filter(|it| it.0 == kind);
        let mut names: Vec<&str> = of_kind.map(|it| it.1.as_str()).collect();
        names.sort_unstable_by_key(|name| (name.len(), *name));
        names.dedup();
        names
    }

    /// The parts that the wanted elements of `part`, whose relationships these are, name in turn.
    pub fn listed(
        &self,
        package: &mut Package,
        part: &str,
        is_wanted: impl Fn(&Element) -> bool,
    ) -> Result<Vec<&str>, Refusal> {
        let mut ids = Vec::new();
        each_element(&package.text(part)?, |element| {
            ids.extend(element.relationship().filter(|_| is_wanted(&element)));
        })?;
        let name = |id: &String| {
            let name = self.0.get(id).map(|it| it.1.as_str()).filter(|name| package.has(name));
            name.ok_or_else(|| {
                Refusal::new(Reason::Damaged, format!("{part} lists a missing part"))
            })
        };
        ids.iter().map(name).collect()
    }
}
