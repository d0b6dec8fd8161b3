"""Make the invented pump tables and cloth images in this folder again."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

HERE = Path(__file__).parent
SIDE = 96
random = np.random.default_rng(0)


def pump(state):
    """Flow, pressure and power follow the speed, so a fault can show while each is in range."""
    speed, noise = random.uniform(0.6, 1), random.normal(1, 0.015, 4)
    coupling = random.choice(["direct", "belt"])
    return {
        "coupling": coupling,
        "speed_rpm": round(2900 * speed),
        "flow_m3h": round(48 * speed * noise[0] * (0.88 if state == "clogged" else 1), 1),
        "pressure_bar": round(5.2 * speed**2 * noise[1], 2),
        "power_kw": round(9 * speed**3 * noise[2] * (1.06 if coupling == "belt" else 1), 2),
        "bearing_c": round((38 + 25 * speed) * noise[3] + (7 if state == "worn" else 0), 1),
    }


def write_pumps(name, first, states, labelled=False):
    rows = [
        {"serial": f"P-{number:04}"} | pump(state) | ({"class": state} if labelled else {})
        for number, state in enumerate(states, first)
    ]
    with (HERE / "tables" / f"pumps-{name}.csv").open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def noise(sigma, side):
    values = gaussian_filter(random.normal(size=(side, side)), sigma)
    return values / values.std()


def cloth(kind, side=SIDE):
    pitch = random.uniform(0.85, 0.95)
    y, x = (
        pitch * axis + random.uniform(0, 9) + 0.4 * noise(8, side)
        for axis in np.indices((side,) * 2)
    )
    patterns = {"weave": 2 * np.sin(x) * np.sin(y), "twill": 1.4 * np.sin(0.7 * (x + y))}
    return 140 + 24 * patterns.get(kind, noise(1.3, side)) + 6 * noise(0.7, side)


def write_image(name, values):
    path = HERE / "textures" / f"{name}.jpg"
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(values.clip(0, 255).astype(np.uint8)).save(path, quality=80)


write_pumps("normal", 1, ["normal"] * 200)
write_pumps("new", 201, ["normal"] * 3 + ["worn"] + ["normal"] * 3 + ["clogged", "normal"])
write_pumps("labelled", 301, ["normal", "worn", "clogged"] * 40, labelled=True)
for kind in ("weave", "twill", "felt"):
    for number in range(12):
        write_image(f"classes/{kind}/roll{number // 3 + 1}-{number % 3 + 1}", cloth(kind))
    write_image(f"new/{kind}", cloth(kind))
worn = np.exp(-((((np.indices((192, 192)).T - (60, 130)) / 14) ** 2).sum(axis=2) ** 2)).T
write_image("new/weave-worn", (1 - worn) * cloth("weave", 192) + worn * cloth("felt", 192))
