//! What IANA's registry of language subtags and the UN's areas (M.49) say of the parts of a tag.

/// Codes that ISO 639-3 does not shorten: library codes, withdrawn codes, and the standard forms
/// of languages that the web calls by their family's code.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("alb", "sq"), ("arm", "hy"), ("baq", "eu"), ("bur", "my"), ("chi", "zh"), ("cze", "cs"),
    ("dut", "nl"), ("fre", "fr"), ("geo", "ka"), ("ger", "de"), ("gre", "el"), ("ice", "is"),
    ("mac", "mk"), ("mao", "mi"), ("may", "ms"), ("per", "fa"), ("rum", "ro"), ("slo", "sk"),
    ("tib", "bo"), ("wel", "cy"),
    ("in", "id"), ("iw", "he"), ("ji", "yi"), ("jw", "jv"), ("mo", "ro"), ("tl", "fil"),
    ("tgl", "fil"),
    ("arb", "ar"), ("azj", "az"), ("cmn", "zh"), ("ekk", "et"), ("khk", "mn"), ("kmr", "ku"),
    ("lvs", "lv"), ("npi", "ne"), ("ory", "or"), ("pes", "fa"), ("swh", "sw"), ("uzn", "uz"),
    ("zsm", "ms"),
];

/// Whole tags from before the present grammar, and the two that .NET made up.
#[rustfmt::skip]
const OLD_TAGS: &[(&str, &str)] = &[
    ("art-lojban", "jbo"), ("en-gb-oed", "en-gb-oxendict"), ("i-ami", "ami"), ("i-bnn", "bnn"),
    ("i-hak", "hak"), ("i-klingon", "tlh"), ("i-lux", "lb"), ("i-navajo", "nv"), ("i-pwn", "pwn"),
    ("i-tao", "tao"), ("i-tay", "tay"), ("i-tsu", "tsu"), ("no-bok", "nb"), ("no-nyn", "nn"),
    ("zh-guoyu", "zh"), ("zh-hakka", "hak"), ("zh-min-nan", "nan"), ("zh-xiang", "hsn"),
    ("zh-chs", "zh-hans"), ("zh-cht", "zh-hant"),
];

/// The spoken languages that may follow their family's code. Any other three letters in that
/// place, as in `en-USA`, name no language.
const EXTENDED: &[(&str, &str)] = &[
    (
        "ar",
        "aao abh abv acm acq acw acx acy adf aeb aec afb ajp apc apd arb arq ars ary arz auz avl \
         ayh ayl ayn ayp bbz pga shu ssh",
    ),
    ("kok", "gom knn"),
    ("lv", "ltg lvs"),
    (
        "ms",
        "bjn btj bve bvu coa dup hji jak jax kvb kvr kxd lce lcf liw max meo mfa mfb min mqg msi \
         mui orn ors pel pse tmw urk vkk vkt xmm zlm zmi zsm",
    ),
    ("sw", "swc swh"),
    ("uz", "uzn uzs"),
    ("zh", "cdo cjy cmn cnp cpx csp czh czo gan hak hsn lzh mnp nan wuu yue"),
];

/// The registered variants. Other words of their length, as in `fr_backup`, are none.
const VARIANTS: &str = "1606nict 1694acad 1901 1959acad 1994 1996 abl1943 akuapem alalc97 aluku \
    ao1990 aranes arevela arevmda arkaika asante auvern baku1926 balanka barla basiceng bauddha \
    biscayan biske bohoric boont bornholm cisaup colb1945 cornu creiss dajnko ekavsk emodeng \
    fonipa fonkirsh fonnapa fonupa fonxsamp gallo gascon grclass grital grmistr hepburn heploc \
    hognorsk hsistemo ijekavsk itihasa ivanchov jauer jyutping kkcor kociewie kscor laukika \
    lemosin lengadoc lipaw luna1918 metelko monoton ndyuka nedis newfound nicard njiva nulik osojs \
    oxendict pahawh2 pahawh3 pahawh4 pamaka peano petr1708 pinyin polyton provenc puter rigik \
    rozaj rumgr scotland scouse simple solba sotav spanglis surmiran sursilv sutsilv synnejyl \
    tarask tongyong tunumiit uccor ucrcor ulster unifon vaidika valencia vallader vecdruka \
    vivaraup wadegile xsistemo";

const WORLD: &str = "001";

/// The areas that locales are named for: Latin America with its three parts, and Europe.
const AREAS: &[(&str, &str)] = &[
    ("419", "005 013 029"),
    ("005", "AR BO BR BV CL CO EC FK GF GS GY PE PY SR UY VE"),
    ("013", "BZ CR GT HN MX NI PA SV"),
    ("029", "AG AI AW BB BL BQ BS CU CW DM DO GD GP HT JM KN KY LC MF MQ MS PR SX TC TT VC VG VI"),
    (
        "150",
        "AD AL AT AX BA BE BG BY CH CZ DE DK EE ES FI FO FR GB GG GI GR HR HU IE IM IS IT JE LI LT \
         LU LV MC MD ME MK MT NL NO PL PT RO RS RU SE SI SJ SK SM UA VA",
    ),
];

fn look_up(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(it, _)| *it == key).map(|(_, value)| *value)
}

pub fn shortest_code(code: &str) -> &str {
    let alias = look_up(ALIASES, code);
    alias.or_else(|| isolang::Language::from_639_3(code)?.to_639_1()).unwrap_or(code)
}

/// Today's spelling of a whole tag in lower case.
pub fn modern(tag: &str) -> &str {
    look_up(OLD_TAGS, tag).unwrap_or(tag)
}

/// Whether `subtag` names one of the languages of a `family`.
pub fn extends(family: &str, subtag: &str) -> bool {
    look_up(EXTENDED, family).is_some_and(|all| all.split(' ').any(|it| it == subtag))
}

/// A registered variant, as its place in the list, which keeps a tag small.
pub fn variant_number(subtag: &str) -> Option<u8> {
    VARIANTS.split(' ').position(|it| it == subtag)?.try_into().ok()
}

pub fn variant_name(number: u8) -> Option<&'static str> {
    VARIANTS.split(' ').nth(number.into())
}

/// Whether `region` is, or lies within, `area`.
pub fn contains(area: &str, region: &str) -> bool {
    let has = |parts: &str| parts.split(' ').any(|part| contains(part, region));
    area == region || area == WORLD || look_up(AREAS, area).is_some_and(has)
}
