//! The sources of documentation, in the dialects of site generators.

use diglot_core::BlockKind;

use crate::{read, shown, texts};

#[test]
fn what_generators_replace_is_no_text() {
    for (markdown, expected) in [
        ("Read [it]({{< relref \"a.md\" >}}#b) and [this][gone].", "Read it and this."),
        ("A {{< tooltip text=\"pod\"\n  id=\"p\" >}} runs.", "A pod runs."),
        ("{{% alert title=\"Mind\" %}}\nThe gap.\n{{% /alert %}}", "Mind|The gap."),
        (
            "See [it]({{ site.url }}/a){:target=\"_blank\"}.\n{: .note }\n{% include a.html %}",
            "See it.",
        ),
        (
            "# Fares { #fares }\n\n{* a.py *}\n\n[[toc]]\n\nUse `{{ x }}` or {y}.",
            "Fares|Use {{ x }} or {y}.",
        ),
        ("import {\n A } from '@b';\n\n{/* no */}\nText <Badge text=\"new\" /> here", "Text here"),
        ("> [!NOTE]\n> Mind.[^1]\n\n[^1]: The gap.", "Mind.|¹|The gap."),
        ("Mind.[^1][^gap] Match [^a-z] or `a[^1]`.", "Mind. Match [^a-z] or a[^1]."),
        ("**[API](a)**는 `**a`", "API는 **a"),
        ("**본문(body)**이", "본문(body)이"),
        ("값은 2**3", "값은 2**3"),
        ("Pass **kwargs.", "Pass **kwargs."),
        ("<img src=a.png>\n\\[We] **mind** [it](a).", "[We] mind it."),
        ("**注意：**关门\n时间", "注意：关门时间"),
    ] {
        assert_eq!(shown("a.mdx", markdown), expected, "{markdown}");
    }
}

#[test]
fn the_body_of_a_box_is_prose() {
    for markdown in [
        "!!! note \"Mind\"\n    The *gap*\n    here.",
        "=== \"Mind\"\n\n    ???+ tip\n\n        The *gap*\n        here.",
        ":::tip[Mind]\nThe *gap*\nhere.\n:::",
        "::: warning Mind\nThe *gap*\nhere.\n:::",
        "/// note | Mind\nThe *gap*\nhere.\n///",
        "```{note} Mind\nThe *gap*\nhere.\n```",
        "<Tabs on={(a) => a > 1}>\n  <Tab label=\"Mind\">\n    The *gap*\n    here.\n  </Tab>\n</Tabs>",
        "Mind\n<aside markdown=\"1\">\n    The *gap*\n    here.\n</aside>",
    ] {
        assert_eq!(shown("a.md", markdown), "Mind|The gap here.", "{markdown}");
    }
}

#[test]
fn code_stays_code_and_stays_as_it_is() {
    for markdown in [
        "```\n!!! note {{ a }}\n```",
        "!!! tip\n    ~~~\n    !!! note {{ a }}\n    ~~~",
        "{% highlight sh %}\n!!! note {{ a }}\n{% endhighlight %}",
    ] {
        let document = read("a.md", "", markdown).unwrap();
        assert_eq!(texts(&document), ["!!! note {{ a }}"], "{markdown}");
        assert_eq!(document.blocks[0].kind, BlockKind::Code);
    }
}

#[test]
fn front_matter_gives_its_title_and_description() {
    for head in [
        "---\n# No\ntitle: 'It''s'\ndescription: >-\n  All\n  *fares*\nslug: no\n---",
        "---\ntitle: It&apos;s\ndescription: All fares\n---",
        "+++\ntitle = \"It's\"\ndescription = \"All fares\"\n+++",
        "---\ntitle: It's\ndescription: All fares\nbad: a: b\n---",
    ] {
        assert_eq!(shown("a.md", &format!("{head}\nText")), "It's|Text|All fares", "{head}");
    }
}

#[test]
fn restructured_text_gives_its_prose() {
    let rst = "\
.. _fares:

=====
Fares
=====

See :ref:`the *list* <list>`, :py:func:`~a.b` and
`this <https://a.example>`_ [1]_ for **10**\\ :sup:`6`. Run::

    fare --all

* One ``item``
  here
* Two

.. note:: Mind
   the gap.

.. toctree::
   :maxdepth: 2

   fares/index

.. figure:: a.png
   :width: 3

   A ferry
";
    let expected = "Fares|See the *list*, b and this for 10⁶. Run:|fare --all|One item here|Two|\
                    Mind the gap.|A ferry";
    assert_eq!(shown("a.rst", rst), expected);
}

#[test]
fn programs_and_templates_are_no_pages() {
    for (name, text) in [
        ("conf.py", "project = 'Fares'"),
        ("app.min.js.LICENSE.txt", "Licensed to all."),
        ("script/build", "#!/bin/sh"),
        ("_layouts/page.html", "<html>{{ content }}"),
        ("layouts/a.html", "<a href='{{ .Link }}'>Read on</a>"),
        ("_sources/a.rst.txt", "Fares"),
    ] {
        assert!(read(&format!("file://site/{name}"), "", text).is_err(), "{name}");
    }
    assert!(read("http://named.like.a.host/_includes/a.html", "", "<p>{{ text }}").is_err());
}

#[test]
fn a_page_is_a_page_in_any_folder() {
    for (name, text, expected) in [
        ("layouts/grid.md", "Grids\n```\n{{ x }}\n```", "Grids|{{ x }}"),
        ("overrides/a.md", "Grids {{< icon >}}", "Grids"),
        ("layouts/a.html", "<p>Use {{ x }}<pre><b>{% y %}</b></pre>", "Use {{ x }}|{% y %}"),
        ("_sources/a.md", "*Grids*", "Grids"),
        ("_sources/a.txt", ".. _grids:\n\n*Grids*", "Grids"),
        ("notes.md.txt", "Grids", "Grids"),
    ] {
        assert_eq!(shown(name, text), expected, "{name}");
    }
}
