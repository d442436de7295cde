//! How the record spells languages, reasons, flags and losses: by name, never by position.

use std::borrow::Cow;

use diglot_core::{Cause, Loss, Reason};
use serde::{Deserialize, Serialize};

/// A language, by its tag.
pub(super) mod tag {
    use diglot_core::Lang;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(lang: &Lang, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(lang)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Lang, D::Error> {
        <&str>::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Tag(#[serde(with = "tag")] pub diglot_core::Lang);

/// Why something was dropped, if it was.
pub(super) mod reason {
    use diglot_core::Reason;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(reason: &Option<Reason>, to: S) -> Result<S::Ok, S::Error> {
        reason.map(Reason::name).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Reason>, D::Error> {
        let known =
            |name| Reason::from_name(name).ok_or(serde::de::Error::custom("no such reason"));
        Option::<&str>::deserialize(from)?.map(known).transpose()
    }
}

/// A set of flags or of kinds of evidence. Names that this release lacks are passed over.
pub(super) mod names {
    use bitflags::Flags;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(set: &impl Flags, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(Vec::from_iter(set.iter_names().map(|(name, _)| name)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, F: Flags>(from: D) -> Result<F, D::Error> {
        let names = Vec::<&str>::deserialize(from)?;
        Ok(names.into_iter().filter_map(F::from_name).fold(F::empty(), F::union))
    }
}

/// A record or a page that was dropped.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LossRecord<'a> {
    #[serde(with = "reason")]
    reason: Option<Reason>,
    place: Cow<'a, str>,
    detail: Cow<'a, str>,
    count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<Tag>,
}

impl<'a> LossRecord<'a> {
    pub fn new(Loss { reason, place, detail, count, cause }: &'a Loss) -> Self {
        let (reason, place, detail) = (Some(*reason), place.into(), detail.into());
        let mut record = Self { reason, place, detail, count: *count, ..Self::default() };
        match cause {
            Cause::Status(status) => record.status = Some(*status),
            Cause::MovedTo(url) => record.moved_to = Some(url.into()),
            Cause::SameAs(url) => record.same_as = Some(url.into()),
            Cause::Language(lang) => record.language = Some(Tag(*lang)),
            _ => {}
        }
        record
    }

    pub fn into_loss(self) -> Option<Loss> {
        let cause = (self.status.map(Cause::Status))
            .or(self.moved_to.map(|url| Cause::MovedTo(url.into())))
            .or(self.same_as.map(|url| Cause::SameAs(url.into())))
            .or(self.language.map(|Tag(lang)| Cause::Language(lang)));
        let loss = Loss::new(self.reason?, self.place, self.detail);
        Some(Loss { count: self.count, ..loss.because(cause.unwrap_or_default()) })
    }
}

/// A list of losses.
pub(super) mod losses {
    use diglot_core::Loss;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::LossRecord;

    pub fn serialize<S: Serializer>(losses: &[Loss], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(losses.iter().map(LossRecord::new))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Loss>, D::Error> {
        let records = Vec::<LossRecord>::deserialize(from)?;
        Ok(records.into_iter().filter_map(LossRecord::into_loss).collect())
    }
}
