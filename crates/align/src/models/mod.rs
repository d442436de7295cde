//! The fitted models. `diglot-trainer` makes their files, and `models/README.md` is their card.

mod languages;
mod network;

use std::sync::LazyLock;

pub use self::languages::{Language, Languages};
pub use self::network::Network;

static BUILT_IN: LazyLock<Models> = LazyLock::new(|| Models {
    networks: [
        include_str!("../../models/wording.txt"),
        include_str!("../../models/likeness.txt"),
        include_str!("../../models/pages.txt"),
        include_str!("../../models/place.txt"),
    ]
    .map(Network::parse),
    languages: Languages::parse(include_str!("../../models/languages.txt")),
    witness: None,
});

/// What a network is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Whether two texts translate each other, by what they say alone.
    Wording,
    /// Whether two pages are more alike than neighbours are. Each site fits this one again.
    Likeness,
    /// Whether two pages translate each other.
    Pages,
    /// Whether a bead is right, by its wording and all that stands around it.
    Place,
}

/// Is told of each question that is asked, with the features and each side's sentences or address.
pub type Witness = Box<dyn Fn(Question, &[f32], [Vec<&str>; 2]) + Send + Sync>;

/// A set of models.
#[derive(Default)]
pub struct Models {
    /// A network for each [`Question`], in their order.
    pub networks: [Network; 4],
    /// What is known of each language.
    pub languages: Languages,
    /// Lets the trainer learn from the very features that a real run works out.
    pub witness: Option<Witness>,
}

impl Models {
    /// The models that diglot ships with.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// The log odds that the answer is yes. `subject` is called only for a witness.
    pub(crate) fn ask<'a>(
        &self,
        question: Question,
        features: &[f32],
        subject: impl FnOnce() -> [Vec<&'a str>; 2],
    ) -> f32 {
        if let Some(witness) = &self.witness {
            witness(question, features, subject());
        }
        self.networks[question as usize].log_odds(features)
    }
}

/// A yes or no as a feature.
#[inline]
pub fn flag(condition: bool) -> f32 {
    f32::from(u8::from(condition))
}
