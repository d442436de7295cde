//! Why a record, a page or a sentence did not reach the corpus.

use serde::{Deserialize, Serialize};

/// Something that was dropped, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Loss {
    /// Why it was dropped.
    pub reason: Reason,
    /// Its address, or its file and position where it has none.
    pub place: String,
    /// What a person needs to understand the case: a status, a rival page, the text.
    pub detail: String,
    /// How many times this happened.
    pub count: u32,
}

impl Loss {
    /// What parts the two texts in the detail of a dropped sentence pair.
    pub const BETWEEN_SIDES: &str = " ||| ";

    /// A single loss.
    pub fn new(reason: Reason, place: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { reason, place: place.into(), detail: detail.into(), count: 1 }
    }

    /// Where a redirect leads.
    pub fn redirect(&self) -> Option<&str> {
        let (_, target) = self.detail.split_once(" to ")?;
        (self.reason == Reason::Redirect).then_some(target)
    }

    /// The two texts of a dropped sentence pair, whose detail has only one if they are the same.
    pub fn sides(&self) -> [&str; 2] {
        let mut parts = self.detail.split(Self::BETWEEN_SIDES);
        let src = parts.next().unwrap_or_default();
        [src, parts.next().unwrap_or(src)]
    }
}

/// What kind of thing a [`Reason`] drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// A record that did not become a page.
    Record,
    /// A page that is in no page pair.
    Page,
    /// A sentence of a paired page that is in no sentence pair.
    Sentence,
    /// A sentence pair that was not written.
    Pair,
}

macro_rules! reasons {
    ($($stage:ident $variant:ident $name:literal $meaning:literal,)*) => {
        /// Why something was dropped. Work folders store the position, so new reasons go last.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
pub enum Reason {
            $(#[doc = $meaning] $variant,)*
        }

        impl Reason {
            /// Every reason.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What kind of thing it drops.
            pub fn stage(self) -> Stage {
                match self { $(Self::$variant => Stage::$stage,)* }
            }

            /// The name that summaries and settings use.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The reason in a few plain words.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

reasons! {
    Record Damaged "damaged" "could not be read",
    Record OverLimit "over-limit" "past a limit on size or depth",
    Record Redirect "redirect" "a redirect to another address",
    Record HttpError "http-error" "the server answered with an error",
    Record Revisit "revisit" "refers to an earlier capture that is not in the input",
    Record NotText "not-text" "an image, script or other file that is not a document",
    Record Scan "scan" "holds pictures of its pages, and no text",
    Record Encrypted "encrypted" "is protected by a password",
    Page Empty "empty" "has no text",
    Page Duplicate "duplicate" "has the same text as another page",
    Page OtherLanguage "other-language" "is in a language that was not asked for",
    Page Untranslated "untranslated" "stands where a translation should, but is not translated",
    Page NoTwin "no-twin" "no translation was found",
    Page WeakTwin "weak-twin" "its best match scored under the threshold",
    Sentence Unmatched "unmatched" "has no counterpart on the other page",
    Pair Copy "copy" "both sides are the same text",
    Pair NoWords "no-words" "one side has no words",
    Pair WrongLanguage "wrong-language" "one side is not in its language",
    Pair Garbled "garbled" "one side has undecodable characters or leftover markup",
    Pair TooLong "too-long" "one side has over 2,000 characters",
    Pair LengthRatio "length-ratio" "one side is over three times as long as the other",
    Pair Outscored "outscored" "one side has a much better translation elsewhere",
    Pair Flagged "flagged" "has a flag that was asked to be dropped",
    Pair Excluded "excluded" "one side is in the file of sentences to keep out",
    Pair Repeat "repeat" "was already found elsewhere",
    Pair LowScore "low-score" "scored under the threshold",
    Page RejectedTwin "rejected-twin" "its match was rejected in review",
    Pair Rejected "rejected" "was rejected in review",
}

impl Reason {
    /// Whether the input is at fault, rather than merely holding something of no use.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Damaged | Self::OverLimit)
    }
}
