"""From a person's word to the classes of a detector that knows a fixed list."""

import difflib
from collections.abc import Collection

from vilod.core.errors import VilodError

ANYTHING = "anything"
NEVER_LABELLED = {
    *("street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk", "door"),
    *("blender", "hair brush"),
}
"""COCO has numbers for these, but no boxes. A detector that lists them has never seen one."""
COCO_NUMBERS = 91

_MEANINGS = {
    "animal, wildlife": "bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe",
    "mammal": "cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe",
    "livestock": "horse, sheep, cow",
    "pet": "cat, dog",
    "vehicle": "bicycle, car, motorcycle, airplane, bus, train, truck, boat",
    "food": "banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake",
    "fruit": "banana, apple, orange",
    "vegetable": "broccoli, carrot",
    "furniture": "chair, couch, bed, dining table, bench",
    "bag": "backpack, handbag, suitcase",
    "luggage": "backpack, suitcase",
    "cutlery": "fork, knife, spoon",
    "appliance": "microwave, oven, toaster, refrigerator",
    "people, human, pedestrian": "person",
    "automobile, auto": "car",
    "bike": "bicycle, motorcycle",
    "motorbike": "motorcycle",
    "lorry": "truck",
    "van": "car, truck",
    "coach": "bus",
    "aeroplane, plane, aircraft": "airplane",
    "ship": "boat",
    "cattle, bull": "cow",
    "kitten": "cat",
    "puppy": "dog",
    "pony": "horse",
    "lamb": "sheep",
    "hydrant": "fire hydrant",
    "rucksack": "backpack",
    "ski": "skis",
    "ball": "sports ball",
    "racket, racquet": "tennis racket",
    "mug": "cup",
    "doughnut": "donut",
    "sofa": "couch",
    "table": "dining table",
    "plant, houseplant": "potted plant",
    "television, monitor, screen": "tv",
    "mice": "mouse",
    "remote control": "remote",
    "phone, cellphone, smartphone, mobile phone": "cell phone",
    "fridge": "refrigerator",
    "hair dryer, hairdryer": "hair drier",
}
MEANINGS = {word: v.split(", ") for words, v in _MEANINGS.items() for word in words.split(", ")}
_PLURALS = ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "fe")


def spellings(word: str) -> list[str]:
    """The word in plain form, then what its singular may be."""
    parts = word.casefold().replace("_", " ").replace("-", " ").split()
    plain = " ".join(parts[len(parts) > 1 and parts[0] in ("a", "an", "the") :])
    return [plain.removesuffix(end) + singular for end, singular in _PLURALS if plain.endswith(end)]


def classes_meant(word: str, known: Collection[str]) -> list[str]:
    """`known` holds plain spellings."""
    meanings = {k: there for k, v in MEANINGS.items() if (there := [c for c in v if c in known])}
    meanings |= {name: list(known) for name in (ANYTHING, "object", "thing")}
    meanings |= {name: [name] for name in known}
    forms = spellings(word)
    for form in forms:
        if form in meanings:
            return meanings[form]
    within = [form for part in forms[0].split() for form in spellings(part) if form in meanings]
    near = dict.fromkeys(within + difflib.get_close_matches(forms[0], meanings, cutoff=0.7))
    raise VilodError(
        f"The built-in detector doesn't know “{word}”. "
        + (f"Its nearest words: {', '.join(near)}. " if near else "")
        + f"Search for something more general, such as “animal”, “vehicle” or “{ANYTHING}”, and "
        "give examples of your class. Or choose a back end that takes any word: SAM 3, OWLv2 or "
        "Grounding DINO."
    )
