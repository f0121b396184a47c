"""How a week's messages bear on each other: which say nothing new, and which correct an earlier one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sintesis.records import Message
from sintesis.text.words import stems, words

_ACKNOWLEDGEMENTS = frozenset(
    """ok okay k kk yes yep yeah yup sure thanks thank you thx ty ta cheers cool nice great good perfect fine right
    got it done go on ahead continue please pls lol haha hi hello hey bye sounds that works do
    oke sip siap ya iya yaudah makasih terima kasih mantap lanjut gas wkwk halo
    sim obrigado obrigada valeu vlw beleza blz certo show otimo perfeito pode ta bom oi kkk
    好 的 谢 嗯 行 は い""".split()  # noqa: SIM905
)
_LONGEST_ACKNOWLEDGEMENT = 40
_CORRECTS_THE_LAST = re.compile(
    r"""\W{0,3}(?:(?:no|nope|wait|sorry|oops|actually|eh|bukan|maaf|n[aã]o|ops|desculpa)[,.!]
    | no\ wait | (?:sorry\ )?i\ meant? | correction | typo | make\ that | eh\ salah | ralat | maksud(?:nya|ku)?\b
    | quer\ dizer | quis\ dizer | ali[aá]s | corrigindo | 不对 | 更正 | 訂正)""",
    re.VERBOSE | re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"""\b(?:(?:scrap|scratch|forget|ignore|disregard)\ (?:that|what|the|my|about|all) | never\ ?mind | nvm
    | changed\ my\ mind | change\ of\ (?:plan|heart) | take\ (?:that|it)\ back | second\ thoughts? | after\ all
    | fell\ through | was\ (?:only\ |just\ )?(?:joking|kidding) | i\ (?:said|told\ you)\ (?:earlier|yesterday|before)
    | n?g+ak?\ ?jadi | (?:tidak|gk)\ jadi | batal | lupa(?:in|kan) | berubah\ pikiran | abaikan
    | esque[cç][ea] | desconsider[ae] | mudei\ de\ ideia | desisti | volt(?:ei|o)\ atr[aá]s | deixa\ pra\ l[aá])\b
    | 算了 | 取消 | 撤回""",
    re.VERBOSE | re.IGNORECASE,
)
_RARE = 8


def trivial(messages: Sequence[Message]) -> set[int]:
    """The indexes of bare acknowledgements, and of repeats of an earlier message."""
    found, seen = set(), set()
    for index, message in enumerate(messages):
        said = " ".join(message.text.casefold().split()).rstrip(".!")
        bare = len(said) <= _LONGEST_ACKNOWLEDGEMENT and _ACKNOWLEDGEMENTS.issuperset(words(said))
        if bare or said in seen:
            found.add(index)
        seen.add(said)
    return found


def takes_back(text: str) -> bool:
    return bool(_TAKES_BACK.search(text))


def corrects_the_last(text: str) -> bool:
    return bool(_CORRECTS_THE_LAST.match(text))


def corrections(messages: Sequence[Message]) -> dict[int, int]:
    """For the index of each correction, that of the message that it most likely corrects."""
    retractions = {index for index, message in enumerate(messages) if takes_back(message.text)}
    holders: defaultdict[str, list[int]] = defaultdict(list)
    last_of_session: dict[str, int] = {}
    found = {}
    for index, message in enumerate(messages):
        own = sorted(stems(message.text)) if retractions else []
        shared: Counter[int] = Counter()
        if index in retractions:
            for earlier in (holders[stem] for stem in own if len(holders[stem]) <= _RARE):
                shared.update(dict.fromkeys(earlier, _RARE + 1 - len(earlier)))
        if shared:
            found[index] = max(shared, key=lambda other: (shared[other], other))
        elif message.session in last_of_session and (index in retractions or corrects_the_last(message.text)):
            found[index] = last_of_session[message.session]
        for stem in own:
            holders[stem].append(index)
        last_of_session[message.session] = index
    return found
