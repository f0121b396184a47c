"""The words that say what a text is about."""

from sintesis.text.words import stem, stems

_COMMON = frozenset(
    map(
        stem,
        """from not but was were will would can cant dont doesnt into out off over about than then there here when what
        which who how any more anymore only one get got use uses used want wants like likes new old last next every
        each always never still since after before under some other day week month year time thing because said had
        udah sudah gak tidak nggak lagi sekarang skrg pakai pake tiap setiap mau aja ada jadi buat sama kalo bisa
        jangan semua hari jam lewat punya kita
        nao mais agora tem tenho pra pro uso usa todo toda sempre nunca dia semana mes esta foi ser sao quer
        我 的 了 是 不 在 は の を に が で す ま""".split(),  # noqa: SIM905
    )
)


def key_words(text: str) -> set[str]:
    return {word for word in stems(text) - _COMMON if len(word) > 2 or not word.isascii()}
