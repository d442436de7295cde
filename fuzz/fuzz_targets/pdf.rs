//! The content of a page, through hayro and the layout. The rest of the file is written here, since
//! random bytes would seldom get as far as a glyph.
#![no_main]

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let head = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
         2 0 obj<</Type/Pages/Count 2/Kids[3 0 R 3 0 R]/MediaBox[0 0 600 800]>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F\
         <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences\
         [1/uni0627/uni064B/uni05D0/uniAC00/uni4E2D/uni0E01/uni0301/fi]>>>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\nBT/F 10 Tf 12 TL 50 700 Td ",
        content.len() + 27
    );
    let tail = b"\nendstream endobj\ntrailer<</Root 1 0 R>>";
    assert!(diglot_pdf::read([head.as_bytes(), content, tail].concat()).is_ok());
});
