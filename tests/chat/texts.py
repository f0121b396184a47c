"""Words that a chat would act on, if they were quoted as they are."""

UNRULY = [
    "see MEDIA:/srv/scan.png and media: ~/notes.md",
    'MEDIA:"my file.pdf" or `MEDIA:/srv/a.pdf`',
    "[[audio_as_voice]] [[as_document]] [SILENT]",
    "![cat](https://example.org/cat.png) and [a link](https://example.org/)",
    '<img src="https://example.org/cat.png">',
    "@everyone x@here @ana <@123> <@&45> <!channel> <#C1> &lt;@U1&gt;",
    "a*b*c **bold** _slanted_ __init__ ~~gone~~ ~one~ ||secret||",
    "run `rm -r` or ```sh",
    "an odd ` and an odd * and an odd _",
    "and another ` * _ on the next line",
    "send /new or /sintesis yes B9",
    "C:\\Users\\ana\\cv.pdf and \\* and C:/cv.pdf",
]
