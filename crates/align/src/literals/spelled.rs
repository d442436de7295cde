//! Numbers that are written as words: numerals, ordinals, months and Roman numerals.

use std::sync::LazyLock;

use super::han;
use super::value::{Sum, Value};
use super::words::{Index, is_spaced_letter, power};

/// Zero to twenty, then the tens up to a hundred, as far as each list goes. `|` parts the forms.
const NUMERALS: [(&str, &str); 11] = [
    (
        "en",
        "zero one|first|once|single two|second|twice|double|both three|third|triple four|fourth \
        five|fifth six|sixth seven|seventh eight|eighth nine|ninth ten|tenth eleven* twelve|twelfth|noon \
        thirteen* fourteen* fifteen* sixteen* seventeen* eighteen* nineteen* twent* thirt* forty|forties \
        fift* sixt* sevent* eight* ninet*",
    ),
    (
        "de",
        "null ein|eine*|eins|erst* zwei*|beide* drei*|dritt* vier* fünf* sechs* sieb* acht* neun* \
        zehn* elf* zwölf* dreizehn* vierzehn* fünfzehn* sechzehn* siebzehn* achtzehn* neunzehn* \
        zwanzig* dreißig* vierzig* fünfzig* sechzig* siebzig* achtzig* neunzig* hundert*",
    ),
    (
        "fr",
        "zéro un|une|premi* deux*|second* trois* quatr* cinq* six* sept|septième huit* neuf|neuvi* \
        dix* onz* douz*|midi treiz* quatorz* quinz* seiz* - - - vingt* trent* quarant* cinquant* \
        soixant* - - - cent",
    ),
    (
        "es",
        "cero un|uno|una|primer* dos|segund* tres|tercer* cuatro|cuart* cinco|quint* seis|sext* \
        siete|séptim* ocho|octav* nueve|noven* diez|décim* once doce trece catorce quince dieciséis \
        diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta ochenta \
        noventa cien|ciento",
    ),
    (
        "pt",
        "zero um|uma|primeir* dois|duas|segund* três|terceir* quatro|quart* cinco|quint* seis|sext* \
        sete|sétim* oito|oitav* nove|nono dez|décim* onze doze treze catorze quinze dezasseis|dezesseis \
        dezassete|dezessete dezoito dezanove|dezenove vinte trinta quarenta cinquenta sessenta setenta \
        oitenta noventa cem|cento",
    ),
    (
        "it",
        "zero un|uno|una|prim* due|second* tre|terz* quattro|quart* cinque|quint* sei|sest* \
        sette|settimo otto|ottav* nove|nono dieci|decim* undici dodici tredici quattordici quindici \
        sedici diciassette diciotto diciannove venti trenta quaranta cinquanta sessanta settanta \
        ottanta novanta cento",
    ),
    (
        "nl",
        "nul een|één|eerste twee* drie*|derde vier* vijf* zes* zeven* acht* negen* tien* elf* twaalf*",
    ),
    (
        "sv",
        "noll en|ett|första två*|andra tre|tredje fyra|fjärde fem* sex|sjätte sju|sjunde åtta nio* tio* elva tolv",
    ),
    (
        "pl",
        "zero jed*|pierwsz* dwa|dwie|dwó*|dwu*|drugi* trzy|trze* czter*|czwart* pięć|pięci*|piąt* \
        sześ*|szóst* sied*|siódm* osiem|ośmi* dziewię* dziesię*",
    ),
    (
        "ru",
        "ноль|нул* один|одн*|перв* два|две|дву*|втор* три|тре*|трё* четыр*|четв* пят* шест* \
        сем*|седьм* восем*|восьм* девят* десят* одиннадцат* двенадцат*",
    ),
    ("hi", "शून्य एक|पहल* दो|दूसर* तीन|तीसर* चार|चौथ* पांच*|पाँच* छह|छठ* सात आठ नौ दस ग्यारह बारह"),
];

/// The months, for the languages that share each list.
const MONTHS: [(&str, &str); 9] = [
    (
        "en de nl sv da no nb sk sl hu lv et ro id ms",
        "jan|janu*|janv*|jaan*|ian* feb*|veebr* \
        mar|march|mars|marts|mart*|marec|marc*|márc*|mär*|maart|maret apr|apr*|ápr* \
        may|mai|maj*|mei|máj*|maij* jun|june|juni*|junij*|jún*|jūn*|juun*|iun* \
        jul|july|juli*|júl*|jūl*|juul*|iul* aug*|avg*|agus* sep*|szept* oct*|okt* nov*|noie* \
        dec*|dez*|des*|dets*",
    ),
    (
        "fr es pt it ca gl",
        "jan*|ene*|gen* fév*|feb*|fev* mar|mars|marzo|març* avr*|abr*|aprile \
        mai|may*|maio|maig|maggio juin|jun*|giugno juil*|jul*|luglio août|ago* sep*|set|sete*|sette* \
        oct*|out*|ott* nov* déc*|dic*|dez*|des*",
    ),
    (
        "ru uk bg",
        "янв*|яну*|січ* фев*|лют* мар*|берез* апр*|квіт* май|мая|мае|трав* июн*|юни|черв* \
        июл*|юли|лип* авг*|серп* сен*|септ*|верес* окт*|жовт* ноя*|ноем*|листоп* дек*|груд*",
    ),
    ("pl", "stycz* lut* mar* kwie* maj* czerw* lip* sierp* wrze* paźdz* listopad* grud*"),
    (
        "cs",
        "led* únor* břez* dub* květ* červen|června|červnu červenc*|červenec srp* září říj* listopad* prosin*",
    ),
    ("fi", "tammi* helmi* maalis* huhti* touko* kesäk* heinä* elok* syys* loka* marras* joulu*"),
    (
        "el",
        "ιαν* φεβ* μάρτ*|μαρτ* απρ* μάι*|μαΐ* ιούν*|ιουν* ιούλ*|ιουλ* αύγ*|αυγ* σεπ* οκτ* νοέ*|νοε* δεκέ*|δεκε*",
    ),
    ("tr", "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık"),
    (
        "hi",
        "जनवरी फ़रवरी|फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर|सितम्बर अक्टूबर|अक्तूबर नवंबर|नवम्बर दिसंबर|दिसम्बर",
    ),
];

/// Some languages, and the place of each form in their list.
type List = (&'static str, Index<i64>);

static INDEXES: LazyLock<[Vec<List>; 2]> = LazyLock::new(|| {
    let index = |&(tags, list): &(&'static str, &'static str)| {
        let places = list.split(' ').zip(0..);
        (tags, Index::new(places.flat_map(|(forms, at)| forms.split('|').map(move |it| (it, at)))))
    };
    [&NUMERALS[..], &MONTHS].map(|lists| lists.iter().map(index).collect())
});

/// What a text may say in words. It errs towards more, for it only ever excuses a figure.
#[derive(Default)]
pub struct Spelled {
    pub values: Vec<Value>,
    /// The months that are named in full.
    pub months: Vec<Value>,
    /// Whether it has a word such as "thousand", and so may spell a big number in an unknown way.
    pub has_multiplier: bool,
}

pub fn spelled(text: &str, language: &str) -> Spelled {
    let [numerals, months] = INDEXES.each_ref().map(|lists| {
        let found = lists.iter().find(|(tags, _)| tags.split(' ').any(|tag| tag == language));
        found.map(|(_, index)| index)
    });
    let mut found = Spelled { values: han::numerals(text).collect(), ..Spelled::default() };
    let mut sum = Sum::default();
    for written in text.split(|c| !is_spaced_letter(c)).filter(|word| !word.is_empty()) {
        let word = written.to_lowercase();
        let month = places(months, &word).map(|place| Value::whole(place + 1)).last();
        found.months.extend(month.filter(|_| word.len() > 3));
        found.values.extend(month.into_iter().chain(roman(written).map(Value::whole)));
        let terms = places(numerals, &word).map(|at| if at > 20 { (at - 18) * 10 } else { at });
        let terms: Vec<i64> = terms.collect();
        found.values.extend(terms.iter().map(|&term| Value::whole(term)));
        let continued = match (terms.first(), power(&word, language)) {
            (_, Some(power)) => {
                found.has_multiplier = true;
                sum.multiply(power)
            }
            (Some(&term), _) => sum.add(term),
            _ if matches!(&*word, "and" | "et" | "y" | "e") => continue,
            _ => None,
        };
        match continued {
            Some(()) => found.values.extend(sum.total().map(Value::whole)),
            None => sum = Sum::default(),
        }
    }
    found
}

/// The places in a list that have a form of `word`.
fn places(list: Option<&Index<i64>>, word: &str) -> impl Iterator<Item = i64> {
    list.into_iter().flat_map(move |list| list.get(word))
}

/// The value of a Roman numeral, as in `XIX` or `XIXe`.
fn roman(word: &str) -> Option<i64> {
    let numeral = word.trim_end_matches(['e', 'è', 'm', 'r', 't', 'h']);
    let (mut total, mut highest) = (0, 0);
    for c in numeral.chars().rev() {
        let value = [1, 5, 10, 50, 100, 500, 1000]["IVXLCDM".find(c)?];
        total += if value < highest { -value } else { value };
        highest = highest.max(value);
    }
    (total > 0).then_some(total)
}
