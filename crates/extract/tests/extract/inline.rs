//! What a reader sees of the markup within a sentence.

use diglot_core::{Body, Capture, Reason};
use diglot_extract::Extractor;

use crate::{read, shown, texts};

fn expect(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(shown("a.html", html), *expected, "{html}");
    }
}

#[test]
fn hidden_pieces_stay_out_of_a_sentence() {
    expect(&[
        ("We <span hidden>Loading </span> open", "We open"),
        ("We<i style='color: red; DISPLAY : none'>tip</i> open", "We open"),
        ("<a href=a><b>Shop</b><b aria-hidden=true>Shop</b></a> now", "Shop now"),
        ("Map<span class='a sr-only'> (new window)</span>.", "Map."),
        ("Pay <b aria-hidden=true>$5</b><b class=sr-only>five dollars</b> each", "Pay $5 each"),
        ("<i class=material-icons>home</i>Home \u{f015}", "Home"),
        ("Sign <b class='hidden md:inline'>in</b><b class=hidden>out</b>", "Sign in"),
        ("It costs <del>40</del><ins>30</ins>, not <s>50</s>45", "It costs 30, not 45"),
        ("Only <b style='text-decoration: red Line-Through'>40</b><b>30</b>", "Only 30"),
        (
            "Only <b class=line-through>40</b>30 <b style=text-decoration:none>now</b>",
            "Only 30 now",
        ),
        ("An <i class=material-icons />icon", "An icon"),
        ("photo&shy;graph", "photograph"),
    ]);
}

#[test]
fn responsive_classes_are_read_as_on_a_wide_screen() {
    for (classes, expected) in [
        ("d-none d-md-inline-block", "Sign in"),
        ("d-lg-inline d-md-none", "Sign in"),
        ("sr-only md:not-sr-only", "Sign in"),
        ("max-md:hidden d-print-none", "Sign in"),
        ("d-none d-inline-block", "Sign"),
        ("d-none d-print-inline", "Sign"),
        ("hidden hover:underline md:text-lg", "Sign"),
        ("hidden sm:inline lg:hidden", "Sign"),
        ("d-md-none", "Sign"),
        ("visible-xs", "Sign"),
    ] {
        assert_eq!(
            shown("a.html", &format!("Sign <b class='{classes}'>in</b>")),
            expected,
            "{classes}"
        );
    }
}

#[test]
fn what_a_reader_can_unfold_is_kept() {
    expect(&[
        ("<div hidden aria-hidden=true>Tab</div><x-tab hidden><p>Panel</x-tab>", "Tab|Panel"),
        ("Press <b hidden>Cmd</b><b hidden>Ctrl</b>+C", "Press Cmd Ctrl+C"),
        ("<li><span hidden>Alone</span>", "Alone"),
        ("<button><b aria-hidden=true>×</b><b class=sr-only>Close</b></button>", "Close"),
        (
            "We open. <span hidden>The shop is closed on every Monday.</span>",
            "We open.|The shop is closed on every Monday.",
        ),
    ]);
}

#[test]
fn permalinks_and_note_marks_are_no_text() {
    expect(&[
        ("<h2>Fares<a href=#f>¶</a></h2><h2><a href=#g>#</a> Times</h2>", "Fares|Times"),
        ("in 1850<sup><a href=#a>3</a>, <a href=#b>4</a></sup> by", "in 1850 by"),
        (
            "in 1850<a href=notes><sup>3</sup></a> by<a href=#n>[4]</a> Roy.<sup>5</sup>",
            "in 1850 by Roy.",
        ),
        ("<a href=#a>Per m<sup>2</sup></a> in <a href=#c>C<b>#</b> code</a>", "Per m² in C# code"),
    ]);
}

#[test]
fn raised_lowered_and_mathematical_text_keeps_its_value() {
    expect(&[
        (
            "10<sup>6</sup> l, 10<sup>-3</sup>, 2<sup>n</sup>, e<sup>x+1</sup>",
            "10⁶ l, 10⁻³, 2^n, e^(x+1)",
        ),
        ("19<sup>th</sup>, M<sup>me</sup>, Acme<sup>®</sup>", "19th, Mme, Acme®"),
        (
            "2<sup>m</sup>, e<sup>rt</sup>, A<sup>T</sup>, (a+b)<sup>e</sup>",
            "2^m, e^rt, A^T, (a+b)^e",
        ),
        (
            "1<sup>er</sup>, 2<sup>e</sup>, XX<sup>e</sup>, 3<sup>a</sup>, 5<sup>й</sup>",
            "1er, 2e, XXe, 3a, 5й",
        ),
        (
            "n<sup>o</sup> 5, D<sup>r</sup>, Sr<sup>a</sup>, Acme<sup>TM</sup>",
            "no 5, Dr, Sra, AcmeTM",
        ),
        ("H<sub>2</sub>O and V<sub>max</sub>", "H₂O and V_max"),
        (
            "So <span style=display:none><math><semantics><mrow><msup><mi>x</mi><mn>2</mn></msup>\
             <mo>=</mo><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt>\
             </mfrac></mrow><annotation>x^2</annotation></semantics></math></span> holds",
            "So x²=(a+1)/(√2) holds",
        ),
        ("a <math><mi>b<p>c", "a b|c"),
    ]);
}

#[test]
fn a_formula_keeps_its_grouping() {
    let sum = "<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>";
    let [two, x] = ["<mn>2</mn>", "<mi>x</mi>"];
    let half = format!("<mfrac><mn>1</mn>{two}</mfrac>");
    for (formula, expected) in [
        (format!("<msup>{sum}{two}</msup>"), "(a+b)²"),
        (format!("<msup><mrow><mo>(</mo>{sum}<mo>)</mo></mrow>{two}</msup>"), "(a+b)²"),
        (format!("<msup><mfenced>{sum}</mfenced>{two}</msup>"), "(a+b)²"),
        (format!("<msup><msup>{x}{two}</msup>{two}</msup>"), "(x²)²"),
        (format!("<msup><mi>e</mi><mrow>{two}{x}</mrow></msup>"), "e^(2x)"),
        (format!("<msup>{two}{x}</msup>{x}"), "2^x x"),
        (format!("<msup><mrow/>{two}</msup><mi>H</mi>"), "²H"),
        (format!("<mfrac><mn>1.5</mn><mrow>{two}{x}</mrow></mfrac>"), "1.5/(2x)"),
        (format!("{half}{x}<mo>+</mo>{two}{half}"), "(1/2)x+2 1/2"),
        (format!("{two}<msqrt>{x}</msqrt><mo>=</mo><msqrt>{two}</msqrt>{x}"), "2√x=(√2)x"),
        (format!("<mfenced open=[ separators=;>{two}{x}</mfenced>"), "[2;x)"),
    ] {
        assert_eq!(shown("a.html", &format!("<math>{formula}</math>")), expected);
    }
}

#[test]
fn what_stands_apart_on_the_screen_is_apart_in_the_text() {
    expect(&[
        ("<a href=a>Tickets</a><a href=b><b>shop</b></a>", "Tickets shop"),
        ("<a href=a>light</a><a href=a>house</a>s", "lighthouses"),
        (
            "<b class=a>Home</b><b class=b>About</b> <code><b>get</b><b class=c>Name</b></code>",
            "Home About getName",
        ),
        ("<code>a</code><code>b</code>s <kbd>Ctrl</kbd><kbd>c</kbd>", "a bs Ctrl c"),
        ("<code>os.</code><code>path</code>", "os.path"),
        ("<rs-layer>About us</rs-layer><rs-layer>we sail</rs-layer>", "About us|we sail"),
        ("Name<input>Town<wbr>ship", "Name Township"),
        (
            "<b>Lessons</b><br>They cost 5.<br><b>Fares</b>:<br>None in<br>May.",
            "Lessons|They cost 5. Fares:|None in May.",
        ),
        ("<b>Ann</b><br>and Ben", "Ann and Ben"),
    ]);
}

#[test]
fn a_wrapped_line_adds_no_space_in_chinese_or_japanese() {
    expect(&[
        ("博物馆\n  <b>每天</b> \n早上9\n点开门。\nOK", "博物馆每天早上9点开门。OK"),
        ("使用 apt 或\ndpkg 安装", "使用 apt 或 dpkg 安装"),
        ("毎日<br>開きます。<p>東京都<br>電話", "毎日開きます。|東京都 電話"),
        ("<a href=a>首页</a>\n<a href=b>关于</a>", "首页 关于"),
        ("매일\n엽니다 ภาษา\nไทย", "매일 엽니다 ภาษา ไทย"),
    ]);
}

#[test]
fn alt_texts_and_descriptions_follow_the_page_as_boilerplate() {
    let html = "<meta name=description content='Our museum'><p>We <img alt='A statue'>open.\
                <img alt=IMG_1.jpg><img alt='We open.'><input placeholder=Search>";
    let document = read("", "text/html", html).unwrap();
    assert_eq!(texts(&document), ["We open.", "Our museum", "A statue", "Search"]);
    let furniture: Vec<_> = document.blocks.iter().map(|block| block.is_boilerplate()).collect();
    assert_eq!(furniture, [false, true, true, true]);
}

#[test]
fn an_alt_text_is_left_out_only_if_it_is_a_name() {
    for written in ["Self-portrait", "Arc-en-ciel", "Input/output", "東京/京都の地図", "U.S."]
    {
        assert_eq!(shown("a.html", &format!("<img alt='{written}'>")), written);
    }
    for name in ["IMG_1", "地図.png", "photo-3", "top-banner-wide", "/logo", "example.org"] {
        assert_eq!(shown("a.html", &format!("<img alt='{name}'>")), "");
    }
}

#[test]
fn a_page_that_only_leads_on_has_links_and_no_text() {
    let page = |refresh: &str, text: &str| {
        let html = format!("<meta http-equiv=Refresh content='{refresh}'><a href=b>{text}</a>");
        let document = read("", "text/html", html).unwrap();
        (document.blocks.len(), document.links.len())
    };
    assert_eq!(page("0; URL=b", "Click here"), (0, 2));
    assert_eq!(page("0; URL=b", &"We sail daily. ".repeat(50)), (1, 2));
    assert_eq!([page("5", "We sail."), page("600; url=b", "We sail.")], [(1, 1), (1, 2)]);
}

#[test]
fn an_error_page_has_its_status_beside_its_phrase() {
    let is_page = |title| read("", "text/html", format!("<title>{title}</title>")).is_ok();
    for error in [
        "504 Gateway Time-out",
        "404 - File or directory not found.",
        "Page not found (404) | Ferries",
        "503 Service Temporarily Unavailable",
    ] {
        assert!(!is_page(error), "{error}");
    }
    for title in ["Opening times in 1504", "Bus 503 unavailable today", "Forbidden books of 1403"] {
        assert!(is_page(title), "{title}");
    }
}

#[test]
fn answers_to_programs_and_saved_errors_are_no_pages() {
    for (body, reason) in [
        (
            "<?xml version='1.0'?>\n<!-- a --><rss version='2.0'><title>News</title>",
            Reason::NotText,
        ),
        (r#"[{"id": 7, "content": {"rendered": "<p>Hello<\/p>"}}]"#, Reason::NotText),
        (r#"{"id": 7, "content": "<p>Hel"#, Reason::NotText),
        ("{\"content\": \"<p>\n<!-- Added by \"a\" -->Hello\"}", Reason::NotText),
        (r#"{"content": "<p>Hello"} <!-- Cached -->"#, Reason::NotText),
        ("<title>404 Not Found</title><h1>Not Found</h1><p>It is not here.", Reason::HttpError),
    ] {
        assert_eq!(
            read("http://a.example/index.html", "text/html", body).unwrap_err().reason,
            reason
        );
    }
    let article =
        format!("<h1>404 Not Found</h1><p>{}", "This status has many causes. ".repeat(30));
    assert!(read("", "text/html", article).is_ok());
    assert_eq!(shown("a.txt", "[\"Hello\"] is a list."), "[\"Hello\"] is a list.");
}

#[test]
fn a_record_that_breaks_off_gives_no_half_sentence() {
    for (html, expected, warnings) in
        [("<p>We open. We close in Feb", "We open.", 1), ("<h1>Hours</h1><di", "Hours", 0)]
    {
        let capture =
            Capture { body: Body::Html(html.into()), truncated: true, ..Capture::default() };
        let mut extractor = Extractor::new(&[]);
        assert_eq!(texts(&extractor.extract(&capture).unwrap()), [expected]);
        assert_eq!(extractor.take_warnings().len(), warnings);
    }
}
