//! `diglot --help`, which lists the commands by job. clap itself has only one heading for them.

use std::fmt::Write;

use clap::Command;

const JOBS: [(&str, &[&str]); 6] = [
    ("Make a corpus or a memory", &["mine", "align", "review", "terms"]),
    ("Filter pairs that you have", &["clean", "score"]),
    ("Ask about a run", &["explain", "recall", "status"]),
    ("Fetch and compare crawls", &["crawl", "discover", "inspect", "fingerprint", "coverage"]),
    ("Get the text of pages", &["extract", "langid", "boilernet"]),
    ("Set up your shell", &["completions", "man"]),
];

/// The program with its commands under the headings of their jobs.
pub fn by_job(program: Command) -> Command {
    let styles = program.get_styles();
    let (bold, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (job, names) in JOBS {
        _ = writeln!(template, "\n{bold}{job}:{bold:#}");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.cloned().unwrap_or_default();
            _ = writeln!(template, "  {literal}{name:<12}{literal:#} {about}");
        }
    }
    _ = write!(template, "\n{bold}Options:{bold:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}
