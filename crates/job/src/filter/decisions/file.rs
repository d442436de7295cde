//! Reading a file of decisions, as a report saves it and as a spreadsheet may.

use std::io;
use std::path::Path;

use diglot_export::decisions::{COLUMNS, Decision, FORMAT, SIGNATURE};
use diglot_ingest::{Text, table};

use super::Decisions;
use super::row::is_reworded;
use crate::accounts::counted;
use crate::error::{At, Result};

impl Decisions {
    /// Adds the decisions of a file.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        // Ids are ASCII, so texts that a spreadsheet saved in another encoding do them no harm.
        let reworded = Text::read_all(path).and_then(|text| self.add_table(&text)).at(path)?;
        if let Some(line) = reworded.first() {
            let (path, rows) = (path.display(), counted(reworded.len() as u64, "accepted pair"));
            self.warnings.push(format!(
                "{path}: line {line}: the text of {rows} was changed, which only `edit` obeys; \
                 change the decision to that"
            ));
        }
        Ok(())
    }

    /// Gives the lines that accept a pair in other words than its own.
    fn add_table(&mut self, text: &str) -> io::Result<Vec<usize>> {
        let digits = text.split_once(SIGNATURE).map(|it| it.1.split(|c: char| !c.is_ascii_digit()));
        if let Some(version) = digits.and_then(|mut it| it.next())
            && !version.parse().is_ok_and(|version: u32| version <= FORMAT)
        {
            let cause = format!("decisions of format {version} need a newer diglot");
            return Err(io::Error::other(cause));
        }
        let mut rows = table::rows(text, 2);
        let is_named = |cell: &String, name: &str| cell.eq_ignore_ascii_case(name);
        let is_header = |row: &table::Row| row.cells.iter().any(|cell| is_named(cell, COLUMNS[0]));
        let no_header = || {
            io::Error::other("no header has the column `decision`; save the file from report.html")
        };
        let header =
            rows.find(|row| row.as_ref().map_or(true, is_header)).ok_or_else(no_header)??;
        let find = |name: &str| header.cells.iter().position(|cell| is_named(cell, name));
        let mut columns = COLUMNS.map(find);
        // A run's own tables will do, once they have a column of decisions.
        columns[3] = columns[3].or(find("src_text")).or(find("src_url"));
        columns[4] = columns[4].or(find("trg_text")).or(find("trg_url"));
        let mut reworded = Vec::new();
        for row in rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells == header.cells)) {
            let table::Row { line, cells } = row?;
            let cell = |at: Option<usize>| at.and_then(|at| cells.get(at)).cloned();
            let decision = Decision::from_cells(columns.map(|at| cell(at).unwrap_or_default()));
            if decision.decision.is_empty() || decision.decision.starts_with('#') {
                continue;
            }
            reworded.extend(is_reworded(&decision).then_some(line));
            self.add(decision)
                .map_err(|cause| io::Error::other(format!("line {line}: {cause}")))?;
        }
        Ok(reworded)
    }
}
