//! Workbooks in which every cell is a string, so that no text becomes a formula, a number or a date.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};

/// Excel's limits. Further rows go on a new sheet, and longer text is cut.
const SHEET_ROWS: u32 = 1 << 20;
const CELL_CHARACTERS: usize = 32_767;

pub(crate) struct Xlsx {
    book: Workbook,
    names: Vec<String>,
    /// The formats of other cells and of the two texts. Both keep what a user types there as text.
    formats: [Format; 2],
    /// The next row of the last sheet.
    row: u32,
}

fn is_text(name: &str) -> bool {
    name.ends_with("_text")
}

impl Xlsx {
    pub fn new(names: &[&str]) -> io::Result<Self> {
        let plain = Format::new().set_num_format("@").set_align(FormatAlign::Top);
        let formats = [plain.clone(), plain.set_text_wrap()];
        let names = names.iter().map(|&name| name.to_owned()).collect();
        let mut xlsx = Self { book: Workbook::new(), names, formats, row: 0 };
        xlsx.add_sheet().map_err(io::Error::other)?;
        Ok(xlsx)
    }

    /// Rows wait in a temporary file, so memory does not grow with them.
    fn add_sheet(&mut self) -> Result<(), XlsxError> {
        let (sheet, bold) =
            (self.book.add_worksheet_with_constant_memory()?, Format::new().set_bold());
        for (column, name) in (0..).zip(&self.names) {
            sheet.set_column_width(column, if is_text(name) { 60 } else { 18 })?;
            sheet.write_string_with_format(0, column, name, &bold)?;
        }
        self.row = 1;
        sheet.set_freeze_panes(1, 0).map(drop)
    }

    pub fn write(&mut self, cells: Vec<String>) -> io::Result<()> {
        if self.row == SHEET_ROWS {
            self.add_sheet().map_err(io::Error::other)?;
        }
        let sheet = self.book.worksheets_mut().last_mut().expect("a book starts with a sheet");
        for ((column, name), mut cell) in (0..).zip(&self.names).zip(cells) {
            cell.truncate(
                cell.char_indices().nth(CELL_CHARACTERS).map_or(cell.len(), |(at, _)| at),
            );
            let format = &self.formats[usize::from(is_text(name))];
            sheet
                .write_string_with_format(self.row, column, cell, format)
                .map_err(io::Error::other)?;
        }
        self.row += 1;
        Ok(())
    }

    pub fn save(mut self, out: impl Write + Send) -> io::Result<()> {
        // A fixed date, so that equal runs give equal bytes.
        let date = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
        self.book.set_properties(&DocProperties::new().set_creation_datetime(&date));
        self.book.save_to_writer(out).map_err(io::Error::other)
    }
}
