//! The elements of HTML, and what each means for text.

use diglot_core::BlockKind::{self, Cell, Code, Heading, ListItem, Other, Paragraph, Quote};

/// It parts the text before, within and after it.
pub const BLOCK: u8 = 1;
/// It ends an open `<p>`.
pub const ENDS_P: u8 = 1 << 1;
/// The end tag of an inline element outside it cannot close it. The standard calls this special.
pub const SPECIAL: u8 = 1 << 2;
/// No end tag of an element outside it can close it, but for those of tables.
pub const SCOPE: u8 = 1 << 3;
/// It has no content and no end tag.
pub const VOID: u8 = 1 << 4;
/// Its content is not markup.
pub const RAW: u8 = 1 << 5;
/// Its content is not part of the text.
pub const UNSEEN: u8 = 1 << 6;
/// It cannot stand in SVG or MathML, and so closes them.
pub const HTML_ONLY: u8 = 1 << 7;

const SECTION: u8 = BLOCK | ENDS_P | SPECIAL;
const TEXT: u8 = SECTION | HTML_ONLY;

/// The name of an element, as a small number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u8);

macro_rules! tags {
    ($($constant:ident $($name:literal)|+ => $flags:expr, $kind:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant,)* }

        const PROPERTIES: &[(u8, Option<BlockKind>)] = &[$(($flags, $kind),)*];

        impl Tag {
            $(pub const $constant: Self = Self(Position::$constant as u8);)*

            fn known(name: &[u8]) -> Option<Self> {
                match name { $($($name)|+ => Some(Self::$constant),)* _ => None }
            }
        }
    };
}

tags! {
    A b"a" => 0, None;
    ADDRESS b"address" => SECTION, None;
    ANNOTATION b"annotation" | b"annotation-xml" => UNSEEN, None;
    ARTICLE b"article" => SECTION, None;
    ASIDE b"aside" => SECTION, None;
    AUDIO b"audio" => UNSEEN, None;
    B b"b" => HTML_ONLY, None;
    BASE b"base" => VOID, None;
    BLOCKQUOTE b"blockquote" => TEXT, Some(Quote);
    BODY b"body" | b"head" | b"frameset" => VOID | HTML_ONLY, None;
    BR b"br" => VOID | HTML_ONLY, None;
    BUTTON b"button" => BLOCK | SPECIAL, Some(Other);
    CANVAS b"canvas" => UNSEEN, None;
    CAPTION b"caption" => BLOCK | SPECIAL | SCOPE, Some(Other);
    CENTER b"center" => TEXT, None;
    CODE b"code" => HTML_ONLY, None;
    DATALIST b"datalist" => UNSEEN, None;
    DD b"dd" => TEXT, Some(ListItem);
    DETAILS b"details" => SECTION, None;
    DIALOG b"dialog" => BLOCK | ENDS_P, None;
    DIR b"dir" => SECTION, None;
    // The layers of Slider Revolution are headlines, which a style sheet places.
    DIV b"div" | b"rs-layer" => TEXT, None;
    DL b"dl" => TEXT, None;
    DT b"dt" => TEXT, Some(ListItem);
    EM b"em" => HTML_ONLY, None;
    FALLBACK b"iframe" | b"noembed" | b"noframes" | b"noscript" => RAW | UNSEEN, None;
    FIELDSET b"fieldset" => SECTION, None;
    FIGCAPTION b"figcaption" => SECTION, Some(Other);
    FIGURE b"figure" => SECTION, None;
    FOOTER b"footer" => SECTION, None;
    FOREIGN_OBJECT b"foreignobject" => SPECIAL | SCOPE, None;
    FORM b"form" => SECTION, None;
    H1 b"h1" => TEXT, Some(Heading(1));
    H2 b"h2" => TEXT, Some(Heading(2));
    H3 b"h3" => TEXT, Some(Heading(3));
    H4 b"h4" => TEXT, Some(Heading(4));
    H5 b"h5" => TEXT, Some(Heading(5));
    H6 b"h6" => TEXT, Some(Heading(6));
    HEADER b"header" => SECTION, None;
    HGROUP b"hgroup" => SECTION, None;
    HR b"hr" => TEXT | VOID, None;
    HTML b"html" => VOID, None;
    I b"i" => HTML_ONLY, None;
    IMG b"img" | b"image" => VOID, None;
    LEGEND b"legend" => BLOCK, Some(Other);
    LI b"li" => TEXT, Some(ListItem);
    LINK b"link" => VOID, None;
    MAIN b"main" => SECTION, None;
    MARQUEE b"marquee" => BLOCK | SPECIAL | SCOPE, None;
    MATH b"math" => 0, None;
    MENU b"menu" => TEXT, None;
    META b"meta" => VOID | HTML_ONLY, None;
    NAV b"nav" => SECTION, None;
    OBJECT b"object" | b"applet" => SPECIAL | SCOPE, None;
    OL b"ol" => TEXT, None;
    OPTGROUP b"optgroup" => BLOCK, Some(Other);
    OPTION b"option" => BLOCK, Some(Other);
    OTHER_VOID b"area" | b"basefont" | b"bgsound" | b"col" | b"colgroup" | b"embed" | b"frame"
        | b"input" | b"keygen" | b"param" | b"source" | b"track" | b"wbr" => VOID, None;
    P b"p" => TEXT, Some(Paragraph);
    PRE b"pre" | b"listing" => TEXT, Some(Code);
    RB b"rb" => 0, None;
    RP b"rp" => UNSEEN, None;
    RT b"rt" => UNSEEN, None;
    RTC b"rtc" => UNSEEN, None;
    SCRIPT b"script" => RAW | UNSEEN, None;
    SEARCH b"search" => SECTION, None;
    SECTION b"section" => SECTION, None;
    SELECT b"select" => BLOCK | SPECIAL, Some(Other);
    SPAN b"span" => HTML_ONLY, None;
    STRONG b"strong" => HTML_ONLY, None;
    STYLE b"style" => RAW | UNSEEN, None;
    SUMMARY b"summary" => SECTION, Some(Other);
    SVG b"svg" => UNSEEN, None;
    TABLE b"table" => TEXT | SCOPE, Some(Other);
    TBODY b"tbody" | b"thead" | b"tfoot" => BLOCK | SPECIAL, None;
    TD b"td" | b"th" => BLOCK | SPECIAL | SCOPE, Some(Cell);
    TEMPLATE b"template" => SPECIAL | SCOPE | UNSEEN, None;
    TEXTAREA b"textarea" => BLOCK | RAW, Some(Other);
    TITLE b"title" => RAW | UNSEEN, None;
    TR b"tr" => BLOCK | SPECIAL, None;
    UL b"ul" => TEXT, None;
    VIDEO b"video" => UNSEEN, None;
    XMP b"xmp" | b"plaintext" => SECTION | RAW, Some(Code);
}

impl Tag {
    /// How many tags there are.
    pub const COUNT: usize = 256;

    pub const HEADINGS: [Self; 6] = [Self::H1, Self::H2, Self::H3, Self::H4, Self::H5, Self::H6];

    /// Names that are not listed share the remaining numbers by hash. They are all inline, so no
    /// block depends on which of two an end tag closes.
    pub fn new(name: &[u8]) -> Self {
        Self::known(name).unwrap_or_else(|| {
            if name.iter().any(u8::is_ascii_uppercase) {
                return Self::new(&name.to_ascii_lowercase());
            }
            let hash = name.iter().fold(0_usize, |hash, &b| hash.wrapping_mul(31) ^ b as usize);
            Self((PROPERTIES.len() + hash % (Self::COUNT - PROPERTIES.len())) as u8)
        })
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn flags(self) -> u8 {
        PROPERTIES.get(self.index()).map_or(0, |&(flags, _)| flags)
    }

    pub fn is(self, flag: u8) -> bool {
        self.flags() & flag != 0
    }

    /// The role of the text within it, unless it leaves that to its parent.
    pub fn kind(self) -> Option<BlockKind> {
        PROPERTIES.get(self.index())?.1
    }
}
