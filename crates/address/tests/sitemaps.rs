//! Each format of sitemap.

use diglot_address::Sitemap;

#[test]
fn every_format_lists_its_pages() {
    for text in [
        "\u{feff}http://a.example/?x&y\r\n",
        "<urlset><url><i:image><i:loc>i.png</i:loc></i:image><loc> http://a.example/?x&amp;y </loc></url></urlset>",
        "<rss><channel><link>home</link><item><link><![CDATA[http://a.example/?x&y]]></link></item></channel></rss>",
        "<feed><entry><link rel='edit' href='e'/><link href='http://a.example/?x&amp;y'/></entry></feed>",
    ] {
        let pages = vec![("http://a.example/?x&y".to_owned(), Vec::new())];
        assert_eq!(Sitemap::parse(text), Some(Sitemap { pages, ..Sitemap::default() }), "{text}");
    }
    assert_eq!(Sitemap::parse("<html><p>urlset"), None);
}

#[test]
fn an_index_that_is_cut_short_keeps_its_whole_entries() {
    let index = Sitemap::parse("<sitemapindex><sitemap><loc>a.xml</loc></sitemap><sitemap><loc>b");
    let index = index.unwrap();
    assert!(index.is_damaged);
    assert_eq!(index.sitemaps, ["a.xml"]);
}

#[test]
fn an_entry_without_a_loc_is_its_own_address() {
    let xml = "<sitemapindex><sitemap>\n/a?x=1&amp;y=2\n</sitemap><sitemap>stray<loc>b.xml</loc></sitemap>";
    assert_eq!(Sitemap::parse(xml).unwrap().sitemaps, ["/a?x=1&y=2", "b.xml"]);
}
