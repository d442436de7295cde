//! Any input as JSON records. Those of a JSON file stay as they were written.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;

use anyhow::Result;
use diglot_audit::fingerprint::is_text;
use diglot_core::{Body, Capture, Loss, Reason};
use diglot_ingest::{Item, Naming, Wanted, first_string};
use serde_json::json;

use super::json::Fields;
use crate::cli::{say, skipped};

#[derive(clap::Args)]
pub struct Records {
    /// Records, archives or mirrors, as files or folders; - is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    pub inputs: Vec<PathBuf>,
}

pub struct Record<'a> {
    pub json: &'a str,
    pub fields: Fields<'a>,
    /// Its file and line, or else its address.
    pub place: &'a str,
    /// The payload, if the record was made of an archive's or a mirror's.
    payload: Option<&'a [u8]>,
}

impl<'a> Record<'a> {
    fn parse(json: &'a [u8], place: &'a str, payload: Option<&'a [u8]>) -> Result<Self, Loss> {
        let damaged =
            |cause: String| Loss::new(Reason::Damaged, place, format!("bad JSON: {cause}"));
        let json = str::from_utf8(json).map_err(|error| damaged(error.to_string()))?;
        let fields = serde_json::from_str(json).map_err(|error| damaged(error.to_string()))?;
        Ok(Self { json, fields, place, payload })
    }

    /// A field's string, or the first of its list.
    pub fn string(&self, field: &str) -> Option<String> {
        first_string(self.fields.get(field)?)
    }

    /// Whether the field is absent, null or an empty list. Only JSON records are held to a layout.
    pub fn lacks(&self, field: &str) -> bool {
        let is_void = |json: &str| matches!(json.trim_matches(['[', ']', ' ', '\n']), "" | "null");
        self.payload.is_none() && self.fields.get(field).is_none_or(|value| is_void(value.get()))
    }

    pub fn content(&self) -> Option<Vec<u8>> {
        let field = || ["raw_content", "html", "text"].iter().find_map(|field| self.string(field));
        self.payload.map(Vec::from).or_else(|| field().map(Vec::from))
    }
}

impl Records {
    /// Calls `visit` with each record, or with what is lost in its place, until that breaks.
    pub fn each_or_fault(
        &self,
        mut visit: impl FnMut(Result<Record, Loss>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let naming = Naming::of(&self.inputs);
        let mut flow = Ok(Continue(()));
        for input in &self.inputs {
            diglot_ingest::read_wanted(input, naming, Wanted::Verbatim, &mut |item| {
                flow = match item {
                    Item::Json { bytes, place } => visit(Record::parse(&bytes, &place, None)),
                    Item::Capture(capture) => {
                        let (json, payload) = (as_cdr(&capture), capture.body.as_bytes());
                        visit(Record::parse(json.as_bytes(), &capture.url, Some(payload)))
                    }
                    Item::Loss(loss) => visit(Err(loss)),
                    // Damage comes again as a loss.
                    Item::Warning(_) => Ok(Continue(())),
                };
                *flow.as_ref().unwrap_or(&Break(()))
            })?;
            if !matches!(flow, Ok(Continue(()))) {
                break;
            }
        }
        flow.map(drop)
    }

    /// Like [`Self::each_or_fault`], but tells the user of the losses.
    pub fn each(&self, mut visit: impl FnMut(&Record) -> Result<ControlFlow<()>>) -> Result<()> {
        let mut skipped = skipped::start(false);
        self.each_or_fault(|record| match record {
            Ok(record) => visit(&record),
            Err(loss) => Ok(Continue(skipped.add(loss)?)),
        })?;
        skipped::report(&skipped);
        Ok(())
    }

    /// Calls `visit` with each record that has a string in `field`, and counts the others aloud.
    pub fn each_with(
        &self,
        field: &str,
        mut visit: impl FnMut(&Record, String) -> Result<()>,
    ) -> Result<()> {
        let mut without = 0;
        self.each(|record| {
            match record.string(field) {
                Some(value) => visit(record, value)?,
                None => without += 1,
            }
            Ok(Continue(()))
        })?;
        if without > 0 {
            say(format_args!("Records without `{field}`: {without}"));
        }
        Ok(())
    }
}

fn as_cdr(capture: &Capture) -> String {
    let Capture { url, content_type, date, .. } = capture;
    let content = match &capture.body {
        Body::Html(text) | Body::Text(text) => Some(text.clone()),
        Body::Bytes(bytes) => {
            is_text(content_type.as_deref(), bytes).then(|| diglot_extract::decode_page(bytes))
        }
    };
    json!({"url": url, "content_type": content_type, "timestamp": date, "raw_content": content})
        .to_string()
}

/// The scheme of an address, and its host with any port, as they are spelled.
pub fn scheme_and_host(url: &str) -> (&str, &str) {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    (scheme, authority.rsplit('@').next().unwrap_or_default())
}
