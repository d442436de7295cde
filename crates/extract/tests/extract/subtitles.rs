//! SRT and WebVTT.

use diglot_core::{Reason, Time};

use crate::{read, shown, texts};

/// Cues that follow each other without a pause. An empty one makes one.
fn srt(cues: &[&str]) -> String {
    let cue = |(n, text)| {
        format!("{n}\n00:00:{:02},000 --> 00:00:{:02},000\n{text}\n\n", 3 * n, 3 * n + 3)
    };
    (1..).zip(cues).map(cue).collect()
}

fn said(cues: &[&str]) -> String {
    shown("a.txt", &srt(cues))
}

#[test]
fn cues_are_joined_until_a_sentence_ends() {
    let cues =
        ["We met Mr.", "Lee in\n1999", "and then...", "...we left.", "THE END", "", "Thanks."];
    assert_eq!(said(&cues), "We met Mr. Lee in 1999 and then we left.|THE END|Thanks.");
    assert_eq!(said(&["我们九点", "开门。", "欢迎\n光临。"]), "我们九点开门。|欢迎光临。");
    let document = read("a", "", srt(&["We open", "at nine."])).unwrap();
    assert_eq!(document.blocks[0].time, Some(Time::new(3000, 9000)));
}

#[test]
fn without_stops_capitals_or_else_the_cues_make_the_blocks() {
    assert_eq!(said(&["We open", "at nine", "Come early"]), "We open at nine|Come early");
    assert_eq!(said(&["we open", "at nine"]), "we open|at nine");
}

#[test]
fn only_what_is_said_is_text() {
    let cues = [
        r#"{\an8}<font color="red">If a < b,</font>\N<i>stop.</i>"#,
        "- Ready? - Yes\n-No.",
        "(door\nslams)",
        "ANNA: [sighs] It is (I think) [coughs] cold.",
        "-5 is cold.",
        "♪ Row the boat ♪",
    ];
    let expected = "If a < b, stop.|Ready?|Yes|No.|It is (I think) cold.|-5 is cold.|Row the boat";
    assert_eq!(said(&cues), expected);
    let names = ["Bo: Hi.", "Bo: Well.", "Bo: Bye.", "Warning: ice."];
    assert_eq!(said(&names), "Hi.|Well.|Bye.|Warning: ice.");
}

#[test]
fn webvtt_loses_its_header_notes_and_tags() {
    let file = "WEBVTT - a film\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n\
        00:01.000 --> 00:02.000 align:start\n<v Anna>Tea &amp; <c.loud>cake</c>\n<v Bo>No,\n\n\
        NOTE check this\n\n7\n00:02.000 --> 00:03.000\n<00:02.500><ruby>茶<rt>ちゃ</rt></ruby>.\n";
    assert_eq!(shown("a", file), "Tea & cake|No, 茶.");
}

#[test]
fn rolling_captions_say_each_word_once() {
    let rolled = ["We open", "We open\nat nine", "at nine", "at nine\nevery day."];
    let grown = ["We", "We open at", "We open at nine\nevery", "every day."];
    assert_eq!([said(&rolled), said(&grown)], ["We open at nine every day."; 2]);
    assert_eq!(said(&["No.", "No. Never.", "Why?", "Because."]), "No.|No. Never.|Why?|Because.");
}

#[test]
fn two_scripts_in_each_cue_are_two_texts() {
    let cues = ["我们九点\nWe open", "开门。\nat nine.", "欢迎。\nWelcome."];
    assert_eq!(said(&cues), "我们九点开门。|欢迎。|We open at nine.|Welcome.");
}

#[test]
fn stops_that_were_typed_first_go_last() {
    assert_eq!(said(&[".שלום לך", "!תודה -"]), "שלום לך.|תודה!");
}

#[test]
fn any_encoding_and_line_end_gives_the_same() {
    let line = "Музей открыт каждый день с девяти часов утра.";
    let file = srt(&[line]);
    let wide = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy = encoding_rs::WINDOWS_1251.encode(&file).0.into_owned();
    let ends = ["\r", "\r\n", "\r\r\n"].map(|end| file.replace('\n', end).into_bytes());
    for bytes in ends.into_iter().chain([wide, legacy]) {
        assert_eq!(texts(&read("a.srt", "text/plain", bytes).unwrap()), [line]);
    }
}

#[test]
fn what_is_no_speech_or_too_long_is_refused() {
    let reason = |text: String| read("a", "", text).unwrap_err().reason;
    assert_eq!(reason(srt(&["sprite.jpg#xywh=0,0,160,90"])), Reason::NotText);
    assert_eq!(reason("0:0:1 --> 0:0:2\n".repeat(1_000_001)), Reason::OverLimit);
}
