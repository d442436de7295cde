//! The settings that concern pairing text, checked and loaded.

use diglot_align::Options;
use diglot_core::{Evidence, Lang};
use rayon::ThreadPool;

use crate::accounts::Dropped;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::filter::Filter;
use crate::outside::{Outside, Unanswered};
use crate::reader::thread_pool;
use crate::settings::{Match, Settings};
use crate::suggest;

/// All that a job which makes one corpus, and has no work folder, takes from the settings.
pub struct Pairing {
    /// The languages, and the rules that are turned off.
    pub options: Options,
    /// Which pairs are written.
    pub filter: Filter,
    /// What is known beforehand.
    pub outside: Outside,
    /// Where the work is done.
    pub threads: ThreadPool,
}

impl Pairing {
    /// Loads all that the settings name, and so finds a mistake in them before any work is done.
    pub fn load(settings: &Settings, notify: &dyn Fn(Event)) -> Result<Self> {
        check(settings)?;
        Ok(Self {
            options: options(settings, two_langs(&settings.langs)?)?,
            filter: Filter::load(settings)?,
            outside: Outside::load(settings, notify)?,
            threads: thread_pool(settings.threads)?,
        })
    }

    /// Tells the user, at the end, what the test sets removed and what the translator left blank.
    pub fn conclude<'a>(
        &self,
        dropped: impl IntoIterator<Item = &'a Dropped>,
        notify: &dyn Fn(Event),
    ) {
        self.filter.report(dropped, notify);
        Unanswered::warning(self.outside.blanks()).inspect(|it| notify(Event::Warning(it)));
    }
}

/// Checks the settings that every job which pairs text has.
pub fn check(settings: &Settings) -> Result<()> {
    settings.kept_rules()?;
    settings.dropped_flags()?;
    check_langs(&settings.langs)?;
    let scores =
        [("--min-score", settings.min_score), ("--min-page-score", settings.min_page_score)];
    if settings.deep && settings.encoder.is_none() {
        Err(Error::Settings("--deep needs --encoder".to_owned()))
    } else if let Some((flag, score)) = scores.iter().find(|it| !(0.0..=1.0).contains(&it.1)) {
        Err(Error::Settings(format!("{flag} must lie between 0 and 1, not {score}")))
    } else {
        Ok(())
    }
}

fn check_langs(langs: &[Lang]) -> Result<()> {
    let is_unknown = |lang: &&Lang| lang.language().len() == 2 && !lang.is_known_code();
    Err(Error::Settings(if langs.len() < 2 || langs.contains(&Lang::UND) {
        "--langs needs at least two languages, with a comma and no space between, such as en,fr"
            .to_owned()
    } else if let Some(lang) = langs.iter().find(is_unknown) {
        let guess = suggest::offer(suggest::language(lang.language()));
        format!("--langs: `{lang}` is no language's code{guess}")
    } else if let Some(lang) = first_repeated(langs) {
        format!("--langs names {lang} twice")
    } else {
        return Ok(());
    }))
}

/// The languages of a job that takes just two.
pub fn two_langs(langs: &[Lang]) -> Result<[Lang; 2]> {
    check_langs(langs)?;
    let too_many = |_| Error::Settings("--langs needs two languages here, such as en,fr".into());
    langs.try_into().map_err(too_many)
}

/// The first item of a list that it names twice.
pub fn first_repeated<T: PartialEq>(items: &[T]) -> Option<&T> {
    items.iter().enumerate().find(|&(i, item)| items[..i].contains(item)).map(|(_, item)| item)
}

/// What the aligner is told for one pair of languages.
pub fn options(settings: &Settings, langs: [Lang; 2]) -> Result<Options> {
    let mut options = Options::new(langs);
    options.evidence.set(Evidence::URL, settings.evidence.contains(&Match::Url));
    options.evidence.set(Evidence::LINKS, settings.evidence.contains(&Match::Links));
    options.evidence.set(Evidence::CONTENT, settings.evidence.contains(&Match::Content));
    options.ngram = settings.ngram;
    options.keep = settings.kept_rules()?;
    Ok(options)
}
