use super::*;

/// Checks rows of `language | English | translation` both ways round.
fn check_numbers(differs: bool, rows: &str) {
    let is_wrong = |row: &&str| {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let (a, b) = (numbers(cells[1], "en"), numbers(cells[2], cells[0]));
        [[&a, &b], [&b, &a]].into_iter().map(compare_numbers).any(|it| it.differs != differs)
    };
    assert_eq!(rows.lines().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

fn check_code(differs: bool, rows: &str) {
    let is_wrong = |row: &&str| {
        let (a, b) = row.trim().split_once(" | ").unwrap();
        let (a, b) = (code(a), code(b));
        [[&a, &b], [&b, &a]].into_iter().map(compare_code).any(|it| it.differs != differs)
    };
    assert_eq!(rows.lines().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn equal_values_agree() {
    check_numbers(
        false,
        "es | 12.50 or 8.00 euros | 12,5 u 8 euros
        de | 1,000.5 kg | 1.000,5 kg
        fr | 1,000.5 kg | 1\u{202f}000,5 kg
        de-CH | 21,500 francs | 21'500 Franken
        da | 90.000 € | 90.000 €
        es | 1,500 pesos | 1,500 pesos
        es | 1.5 kg | 1,500 kg
        hi | 2,500,000 rupees | २५,००,००० रुपये
        hi | 2.5 million | 25 लाख
        ar | 3.75 in 2024 | ٣٫٧٥ في ٢٠٢٤
        es | closed 4-11 June | del 4 al 11 de junio
        fr | at -20 °C | à −20 °C
        zh | at -20 °C | 零下20度
        zh-Hans | 3.5 million | 350万
        zh | 3,500,000 | 三百五十万
        zh | 3 to 5 million | 300万至500万
        zh | 3.14 in 2020 | 二〇二〇年为三点一四
        ja | 120 million | 1億2000万
        ja | in 2020 | 令和2年
        ko | 35,000 won | 3만 5천 원
        ru | 3,500,000 | 3,5 млн
        de | $2.4bn | 2,4 Mrd. $
        de | 1.2 trillion | 1,2 Billionen
        es | 2.5 billion | 2.500 millones
        fr | 15k | 15 000
        sw | 3.5 million | milioni 3.5
        de | from 2 to 6 pm | von 14 bis 18 Uhr
        fr | 6:30 p.m. | 18h30
        it | 7.30 am to 9:15 pm | dalle 7.30 alle 21.15
        zh | 6 pm | 下午6点
        ja | 5 March 2020 | 2020年3月5日
        de | 2020-03-05 | 05.03.2020
        de | March 15 | am 15.3.
        fr | the 1990s | les années 90
        fr | 19th century, 2 rooms | XIXe siècle, deux chambres
        fr | 2 rooms for four | deux chambres pour 4
        de | two hundred and fifty-one | 251
        sw | 40 days | siku arobaini
        de | version 2.5 | Version 2,5
        fr | 10 miles | 16 km
        fr | +44 20 7946 0958 | 020 79460958",
    );
}

#[test]
fn other_values_differ() {
    check_numbers(
        true,
        "es | 10.00 euros | 1000 euros
        es | 1.5 mg | 5,1 mg
        es | 1.5 mg | 15 mg
        es | 0.5 mg | 5 mg
        de | 1,500 kg | 1,5 kg
        de | 1,500 kg | 1,500 kg
        es | at -20 °C | a 20 °C
        fr | −5 | 5
        hi | 5,000,000 | 5,00,000
        zh | 40 billion | 40亿
        de | 2 billion | 2 Billionen
        es | 7 pm | las 21:00
        fr | 6 am | 18h
        es | 15 March 2024 | 15/04/2024
        de | version 1.2.3 | Version 1.3.2
        de | version 1.10 | Version 1.1
        fr | 12. Family | 13. Famille
        fr | It opened in 1987. | Il a ouvert.
        fr | It seats 50,000. | Il est grand.",
    );
}

#[test]
fn numbers_are_counted() {
    for (a, b, shared, lacking) in [
        ("No figures", "Aucun chiffre", 0, [0, 0]),
        ("44. Family.", "44. Pêche.", 0, [0, 0]),
        ("44. Up to 12 days", "44. Jusqu'à 12 jours", 1, [0, 0]),
        ("3 of 7", "trois", 1, [1, 0]),
        ("5 March 2020", "05/03/2020", 3, [0, 0]),
    ] {
        let found = compare_numbers([&numbers(a, "en"), &numbers(b, "fr")]);
        assert_eq!(found, Agreement { shared, lacking, differs: false }, "{a}");
    }
}

#[test]
fn the_same_code_agrees() {
    check_code(
        false,
        "Add `--quiet`. | Ajoutez --quiet.
        Use --output=FILE | 使用--output=文件
        %s has %d files | %2$d Dateien hat %1$s
        Hello {name}, {{count}} in ${HOME} | {{ count }} dans $HOME, {name}
        Call foo() | Appelez la fonction foo
        the max_size value | der max_size-Wert
        50% off, e.g. $5 | 50%ige Ermäßigung, z.B. 5 $
        Save my_file.txt | Enregistrez mon_fichier.txt
        See https://shop.org/en/cart | Voir https://shop.org/fr-CA/cart
        <b>and/or</b> | et/ou",
    );
}

#[test]
fn other_code_differs() {
    check_code(
        true,
        "with `--import` | avec `--require`
        with --force | avec --force-all
        Pass -x to it | Passez-le
        %s of %s | %s
        %d files | %s fichiers
        Hello {name} | Bonjour {nom}
        $1 and $2 | $1 et $3
        Call open() | Appelez close()
        Set maxSize | Réglez minSize
        Set MAX_SIZE | Réglez MIN_SIZE
        Run `npm install` | Lancez `npm update`
        Edit config.yaml | Modifiez config.toml
        in /etc/hosts | dans /etc/passwd",
    );
}

#[test]
fn clause_numbers_are_cut() {
    for head in
        ["12. ", "(3) ", "4.2.1 ", "4.2 ", "Article 5. ", "§ 7 ", "第五条 ", "제5조 ", "٣. "]
    {
        assert_eq!(without_clause_number(&format!("{head}Family")), "Family");
    }
    for text in ["12 days", "3.5 Millionen", "4.2 GB free", "2020. A year", "Take 5.", "第五次", ""]
    {
        assert_eq!(without_clause_number(text), text);
    }
}

#[test]
fn digits_of_any_script_have_values() {
    let expected = [Some(7), Some(3), Some(9), Some(5), Some(2), Some(1), None, None, None];
    assert_eq!(['7', '٣', '९', '๕', '２', '𝟏', 'a', '²', '五'].map(digit), expected);
}

#[test]
fn odd_text_is_read_without_panic() {
    let pieces = "1|99999999999999999999|0|٣|.|,| |-|%|$|{|}|`|(|)|万|亿|九|点|é|s|/|:|pm|www.|第";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut state = 1_usize;
    let mut piece = || {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        pieces[(state >> 16) % pieces.len()]
    };
    let mut texts: Vec<String> = (0..20_000).map(|_| (0..8).map(|_| piece()).collect()).collect();
    texts.extend(pieces.iter().flat_map(|it| [it.repeat(5_000), format!("{it}1 ").repeat(2_000)]));
    for pair in texts.windows(2) {
        compare_numbers([&numbers(&pair[0], "en"), &numbers(&pair[1], "zh")]);
        compare_code([&code(&pair[0]), &code(&pair[1])]);
    }
}
