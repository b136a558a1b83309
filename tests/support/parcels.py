"""The small project that the tests of the language server and the editors work on."""

import os
import sys
from pathlib import Path

from tests.support.projects import ASK_THE_MODEL, quick_pom, write_project

PARCEL = "src/main/java/post/Parcel.java"
LABEL = "src/main/java/post/Label.java"
PARCEL_TEST = "src/test/java/post/ParcelTest.java"

FILES = {
    "pom.xml": quick_pom(),
    PARCEL: """\
package post;

/** What it takes to send a parcel. */
public class Parcel {

    /** 490 cents up to and including a kilo, and 790 above. */
    public int feeCents(int grams) {
        return grams <= 1000 ? 490 : 790;
    }

    /** Two days at home and six abroad. */
    public int days(boolean abroad) {
        int days = abroad ? 6 : 2;
        /* 📦 */ return days;
    }

    /** Above 20 kilos, it takes two to carry. */
    public boolean isHeavy(int grams) {
        return grams > 20000;
    }
}
""",
    LABEL: """\
package post;

public class Label {

    public String text(int grams) {
        int unread = 3;
        return new Parcel().feeCents(grams) + " cents";
    }
}
""",
    PARCEL_TEST: """\
package post;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ParcelTest {

    @Test
    void chargesLittleForALightOne() {
        assertEquals(490, new Parcel().feeCents(500));
    }

    @Test
    void takesSixDaysAbroad() {
        assertEquals(6, new Parcel().days(true));
    }
}
""",
}


def write_parcels(root):
    return write_project(root, FILES)


def environment_of(model, folder):
    """For a server with this model alone, whose proposals and settings are in `folder`."""
    write_project(folder, {"config/burnish/settings.toml": ASK_THE_MODEL})
    return {
        **model.environment,
        "OLLAMA_HOST": model.address,
        "BURNISH_SANDBOX": os.environ.get("BURNISH_SANDBOX", "bubblewrap"),
        "XDG_STATE_HOME": str(folder / "state"),
        "XDG_CONFIG_HOME": str(folder / "config"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }


def line_of(text, words):
    """From 1."""
    return text[: text.index(words)].count("\n") + 1
