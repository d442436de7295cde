//! Why a record, a page or a sentence did not reach the corpus.

use serde::{Deserialize, Serialize};

use crate::Lang;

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
    /// What a program may want to know of the case. `detail` is only for people.
    pub cause: Cause,
}

/// The facts behind a [`Loss`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// Its reason says all.
    #[default]
    None,
    /// The server answered with this HTTP status.
    Status(u16),
    /// It redirects to this address.
    MovedTo(String),
    /// It is a document in a format that must be converted first.
    NeedsConverting,
    /// The page at this address stands for it.
    SameAs(String),
    /// The page was taken to be in this language.
    Language(Lang),
    /// It is a pair of these texts, the source first.
    Texts(Box<[String; 2]>),
    /// The machine was at fault and not the input, so another attempt may succeed.
    Passing,
}

impl Loss {
    /// What parts the two texts in the detail of a dropped sentence pair.
    pub const BETWEEN_SIDES: &str = " ||| ";

    /// A single loss.
    pub fn new(reason: Reason, place: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { reason, place: place.into(), detail: detail.into(), count: 1, cause: Cause::None }
    }

    /// The loss with its facts.
    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// The loss of a pair of texts.
    pub fn of_pair(reason: Reason, place: impl Into<String>, texts: [&str; 2]) -> Self {
        let cause = Cause::Texts(Box::new(texts.map(str::to_owned)));
        Self::new(reason, place, texts.join(Self::BETWEEN_SIDES)).because(cause)
    }

    /// Where a redirect leads.
    pub fn redirect(&self) -> Option<&str> {
        if let Cause::MovedTo(target) = &self.cause { Some(target) } else { None }
    }

    /// The two texts of a dropped sentence pair, whose detail has only one if they are the same.
    pub fn sides(&self) -> [&str; 2] {
        match &self.cause {
            Cause::Texts(texts) => [&texts[0], &texts[1]],
            _ => [&self.detail; 2],
        }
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
        /// Why something was dropped.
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
    Page OtherLanguage "other-language" "belongs to neither of the two languages",
    Page Untranslated "untranslated" "stands where a translation should, but is not translated",
    Page NoTwin "no-twin" "no translation was found",
    Page WeakTwin "weak-twin" "its best match scored under the threshold",
    Sentence Unmatched "unmatched" "has no counterpart on the other page",
    Pair Copy "copy" "both sides are the same text",
    Pair NoWords "no-words" "one side has no words",
    Pair WrongLanguage "wrong-language" "one side is not in its language",
    Pair Garbled "garbled" "one side has lost letters, a wrong encoding or leftover markup",
    Pair TooLong "too-long" "one side has over 2,000 characters",
    Pair LengthRatio "length-ratio" "one side is over three times as long as the other",
    Pair Outscored "outscored" "one side has a much better translation elsewhere",
    Pair Flagged "flagged" "has a flag that was asked to be dropped",
    Pair Excluded "excluded" "one side is in the file of sentences to keep out",
    Pair Repeat "repeat" "was already found elsewhere",
    Pair LowScore "low-score" "scored under the threshold",
    Page RejectedTwin "rejected-twin" "its match was rejected in review",
    Pair Rejected "rejected" "was rejected in review",
    Pair Code "code" "is a line of a program, and no prose",
    Record Skipped "skipped" "its address matches --skip",
    Pair Known "known" "is in an earlier corpus",
}

impl Reason {
    /// The reason that has this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|reason| reason.name() == name)
    }

    /// Whether the input is at fault, rather than merely holding something of no use.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Damaged | Self::OverLimit)
    }
}
