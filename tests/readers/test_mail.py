from email.message import EmailMessage

import pytest

ANN = "From: Ann Lee <ann@example.org>\nMessage-ID: <1@x>\nSubject: Roof\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Hi Bo,\n\nOn Mon, 5 May 2025 at 6:04 p.m., Bo K. Chu <bo@example.org>\nwrote:\n"
            "> Shall we wait?\n>> Who knows.\n\n"
            "No, since the roof is leaking and the hall has to close on\nMonday.\n\n1. Ring them.\n2. Pay.\n\n"
            "    x = f(1);\n\nBest regards,\nAnn\n"
            "This message is private and is meant for you alone.\n\nPS: Bring keys.",
            [
                "prose~ Ann Lee| Hi Bo,",
                "prose~ Ann Lee| On Mon, 5 May 2025 at 6:04 p.m., Bo K. Chu <bo@example.org> wrote:",
                "quote Bo K. Chu| Shall we wait?",
                "quote| Who knows.",
                "prose Ann Lee| No, since the roof is leaking and the hall has to close on Monday.",
                "item1 1. Ann Lee| Ring them.",
                "item1 2. Ann Lee| Pay.",
                "code Ann Lee|     x = f(1);",
                "prose~ Ann Lee| Best regards,",
                "prose~ Ann Lee| Ann",
                "prose~ Ann Lee| This message is private and is meant for you alone.",
                "prose Ann Lee| PS: Bring keys.",
            ],
        ),
        (
            '>>>>> "BC" == Bo Chu <bo@example.org> writes:\n\n    BC> Shall we wait until the slates have come from\n'
            "    BC> the quarry?\n\nNo, type R> at the prompt.\n\n--\n"
            "You can read this thread at https://example.org/1 as it was sent to the list.",
            [
                'quote~| "BC" == Bo Chu <bo@example.org> writes:',
                "quote Bo Chu| Shall we wait until the slates have come from the quarry?",
                "prose Ann Lee| No, type R> at the prompt.",
                "prose~ Ann Lee| --",
                "prose~ Ann Lee| You can read this thread at https://example.org/1 as it was sent to the list.",
            ],
        ),
        (
            "Agreed.\n\nFrom: Bo Chu <bo@example.org>\nSent: Monday\n\nShall we wait?",
            [
                "prose Ann Lee| Agreed.",
                "quote~ Bo Chu| From: Bo Chu <bo@example.org>",
                "quote~ Bo Chu| Sent: Monday",
                "quote Bo Chu| Shall we wait?",
            ],
        ),
        (
            "---------- Forwarded message ---------\nFrom: Bo Chu\nSubject: Roof\n\nIt leaks.",
            [
                "prose~ Ann Lee| ---------- Forwarded message ---------",
                "prose~ Bo Chu| From: Bo Chu",
                "prose~ Bo Chu| Subject: Roof",
                "prose Bo Chu| It leaks.",
            ],
        ),
        (
            "From: Leeds\nTo: York\n\n>50% of seats are sold.\n\nThanks.\n\nWe leave at noon on Monday.",
            [
                "prose Ann Lee| From: Leeds",
                "prose Ann Lee| To: York",
                "prose Ann Lee| >50% of seats are sold.",
                "prose Ann Lee| Thanks.",
                "prose Ann Lee| We leave at noon on Monday.",
            ],
        ),
    ],
)
def test_who_wrote_what(outline, body, expected):
    assert outline(f"{ANN}\n{body}", "a.eml") == outline(f"{ANN}\n{body}".replace("\n", "\r\n"), "-") == expected


def test_a_broken_line_is_joined_though_a_space_ends_it(outline):
    source = f"{ANN}Content-Transfer-Encoding: quoted-printable \n\nWe m= \nove."
    assert outline(source, "a.eml") == ["prose Ann Lee| We move."]


def test_a_message_may_be_its_subject_alone(outline):
    assert outline(f"{ANN}\n", "a.eml") == ["prose Ann Lee| Roof"]


def test_a_pasted_log_is_code(outline):
    log = "* checking the first file ... OK\n* checking the next file ... OK\n* checking the last file ... FAILED"
    assert outline(f"{ANN}\nIt says:\n\n{log}", "a.eml") == ["prose Ann Lee| It says:", f"code Ann Lee| {log}"]


def test_html_mail_with_attachments(read, outline):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Roy <zoe@example.org>", "Re: Café"
    message.set_content("<p>Yes.</p><div>Bo wrote:</div><blockquote>Wait?</blockquote>", "html", charset="cp1252")
    message.add_attachment("Not read.", filename="a.txt")
    message.add_attachment(b"\0", "image", "png")
    (document,) = read(message.as_bytes(), "a.eml")
    assert (document.title, document.notes) == ("Café", ("attachments left out: 2",))
    assert outline(message.as_bytes(), "a.eml") == [
        "prose Zoë Roy| Yes.",
        "prose~ Zoë Roy| Bo wrote:",
        "quote Bo| Wait?",
    ]


@pytest.mark.parametrize("name", ["a.mbox", "2025-May.txt", "-"])
def test_a_mailbox_gives_each_thread_in_the_order_of_its_dates(read, name):
    letters = [
        ("Cy", 3, "Subject: Slates\nIn-Reply-To: <2>", "Third.\n\nFrom here on, it is dry.\n>From May."),
        ("Ann", 1, "Subject: Roof", "First."),
        ("Di", 4, "Subject: Roof", "Another matter."),
        ("Ed", 5, "Subject: Roof", "> Another matter.\n\nQuite."),
        ("Bo", 2, "Subject: RE: Roof", "Second."),
    ]
    source = "".join(
        f"From x at example.org  Mon May  5 10:00:00 2025\nFrom: x at example.org ({sender})\nMessage-ID: <{day}>\n"
        f"Date: {day} May 2025 10:00 +0000\n{headers}\n\n{text}\n\n"
        for sender, day, headers, text in letters
    )
    assert [(each.id, each.title, " ".join(each.text.split())) for each in read(source, name)] == [
        (f"{name}:1", "Roof", "Ann: First. Bo: Second. Cy: Third. From here on, it is dry. From May."),
        (f"{name}:2", "Roof", "Di: Another matter. Another matter. Ed: Quite."),
    ]
