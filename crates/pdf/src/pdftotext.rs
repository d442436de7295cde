//! The fallback parser: words and their boxes from Poppler's `pdftotext`, laid out like glyphs.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use diglot_core::Reason;
use diglot_core::is_unspaced;

use crate::lines::{Glyph, Line, lines};
use crate::protocol::Failure;

/// The lines of each page.
pub(crate) fn parse(pdf: Vec<u8>, deadline: Duration) -> Result<Vec<Vec<Line>>, Failure> {
    let boxes = run(pdf, deadline).ok_or(Failure::new(Reason::Damaged, "pdftotext failed"))?;
    let page = |page: &str| lines(page.lines().filter_map(word).collect());
    Ok(String::from_utf8_lossy(&boxes).split("<page ").skip(1).map(page).collect())
}

fn run(pdf: Vec<u8>, deadline: Duration) -> Option<Vec<u8>> {
    let mut command = Command::new("pdftotext");
    command.args(["-q", "-bbox", "-enc", "UTF-8", "-", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    let (mut input, mut output) = child.stdin.take().zip(child.stdout.take())?;
    let (done, result) = mpsc::channel();
    thread::spawn(move || input.write_all(&pdf));
    thread::spawn(move || {
        let mut boxes = Vec::new();
        done.send(output.read_to_end(&mut boxes).map(|_| boxes).ok())
    });
    let boxes = result.recv_timeout(deadline);
    let _ = child.kill();
    let _ = child.wait();
    boxes.ok()?
}

/// Reads `<word xMin="1" yMin="2" xMax="3" yMax="4">text</word>`.
fn word(line: &str) -> Option<Glyph> {
    let word = line.trim().strip_prefix("<word ")?.strip_suffix("</word>")?;
    let (attributes, text) = word.split_once('>')?;
    let mut numbers = attributes.split('"').skip(1).step_by(2);
    let mut number = || numbers.next()?.parse::<f32>().ok().filter(|n| n.is_finite());
    let (left, top, right, bottom) = (number()?, number()?, number()?, number()?);
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    let mut text = entities.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    if !text.ends_with(is_unspaced) {
        text.push(' ');
    }
    let size = bottom - top;
    (size > 0.0).then_some(Glyph { text, left, right, y: bottom - 0.2 * size, size })
}
