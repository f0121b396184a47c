"""How far a fact reaches among agents and projects: Check lines, refusals and notes."""

from sintesis.records.notices import Wording


class Reach(Wording):
    TAKEN_AS_PERSONAL = (
        "You said this in the project {project}. It is taken to be about you, and would apply everywhere."
    )
    KEPT_IN_PROJECT = "This stays with the project {project}. If it is about you, send it to all your agents."
    MAY_BE_PROJECTS = "You said this of the project {project}, and it changes {store}. See that it holds there too."
    PROJECT_NOT_NAMED = "Your message doesn't name the project {project}. See that it is about that one."
    HOOK_STAYS = "The agent loads only its index, which would still say “{text}”."
    OTHER_PROJECT = "you said it of the project {project}, so it doesn't change {store}"
    ONE_PROJECTS = "one of the two entries is about the project {project} alone"
    NO_DUPLICATE = "the same fact in {store} is no duplicate: each is needed"
    NO_PLACE = "{agent} has no place for a new fact"
    READ_OF = "{agent}: {messages:#message}, of which the digest shows {shown:,}."
    HISTORY_OF = "{agent}: {messages:#message}, back to {start}."
    NO_HISTORY_OF = "{agent}: no message was found."
    TRANSCRIPTS_EXPIRE = (
        "{agent} deletes its transcripts after {days:#day}, so what you told it earlier can't be checked."
    )
