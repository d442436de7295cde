//! The process in which PDFs are parsed.

use std::sync::mpsc;
use std::{io, process, thread};

use crate::protocol::{Parser, Request, Text, receive, send};
use crate::{glyphs, layout, pdftotext};

/// Answers a [`Reader`](crate::Reader) over standard input and output, and exits when it leaves.
/// On Unix it limits the memory of the whole process to 1 GiB.
pub fn serve() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let limit = Resource::DATA.get()?.0.min(1 << 30);
        // Some systems refuse these limits, and the deadline still holds there.
        let _ = Resource::DATA.set(limit, limit);
        let _ = Resource::CORE.set(0, 0);
    }
    let (asked, requests) = mpsc::channel::<Request>();
    // Listening apart from parsing ends even a hung worker when its reader is killed.
    thread::Builder::new().spawn(move || {
        while receive(&mut io::stdin().lock()).is_ok_and(|request| asked.send(request).is_ok()) {}
        process::exit(0)
    })?;
    requests.into_iter().try_for_each(|(parser, pdf)| {
        let parsed = match parser {
            Parser::BuiltIn => glyphs::parse(&pdf),
            Parser::Pdftotext { deadline } => pdftotext::parse(pdf, deadline).map(|p| (p, vec![])),
        };
        let reply =
            parsed.map(|(pages, bad_pages)| Text { blocks: layout::blocks(pages), bad_pages });
        send(&mut io::stdout().lock(), &reply)
    })
}
