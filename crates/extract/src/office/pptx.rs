//! PowerPoint's presentations. Layouts and masters are not read: their text is mostly prompts.

use super::drawing;
use super::package::Package;
use super::paragraphs::{self, Role};
use super::relationships::Relationships;
use crate::blocks::Blocks;
use crate::refusal::Refusal;

pub const PRESENTATION: &str = "ppt/presentation.xml";

pub fn read(package: &mut Package, blocks: &mut Blocks) -> Result<(), Refusal> {
    let parts = Relationships::of(package, PRESENTATION)?;
    for slide in parts.listed(package, PRESENTATION, |element| element.name() == "sldId")? {
        let mut is_shown = true;
        paragraphs::read(&package.text(slide)?, blocks, |element| {
            is_shown &= element.name() != "sld" || element.flag("show") != Some(false);
            if is_shown { drawing::role(element) } else { Role::Hidden }
        })?;
        if is_shown {
            let parts = Relationships::of(package, slide)?;
            for part in ["diagramData", "chart", "notesSlide"].map(|it| parts.parts(it)).concat() {
                paragraphs::read(&package.text(part)?, blocks, drawing::role)?;
            }
        }
    }
    Ok(())
}
