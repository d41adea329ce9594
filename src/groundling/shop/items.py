"""Which of an order's items a customer means, and which versions they want instead."""

import re
from collections import Counter
from collections.abc import Iterator

from groundling import NotEligible, NotFound, Result, tool
from groundling.maths.numerals import WORDS
from groundling.shop.account import Account
from groundling.shop.formatting import bullets, money, say
from groundling.shop.matching import fitting, unsold_options, wanted_options
from groundling.shop.shapes import ORDERS, Item, Order, Product, Variant
from groundling.shop.words import options_of, shown, words

_NEXT_ITEM = re.compile(r";|(?:,| and|, and) (?=(?:also )?(?:the|my|one|both|a)\b)", re.IGNORECASE)
_SHOWN = 12
# An item's id and that of the version which replaces it.
_SWAP = "{} > {}"


@tool(fields=["choices"])
def order_items(account: Account, query: str = "", order_id: str | None = None) -> Result:
    """The items that a text names, in one of the customer's orders or in any."""
    items = _items(account, order_id)
    everything = order_id and re.fullmatch(r"(?i)(?:all|both|everything)(?: of them)?\W*", query)
    named = items if everything else [item for _, some in _named(items, query) for item in some]
    # A list from a model must be found whole, or a part of what was asked for would be dropped.
    complete = all(any(_named(items, entry)) for entry in query.split(";")) or ";" not in query
    choices = [{"id": item.item_id, "label": label(item)} for item in named if complete]
    return Result(say("order_holds", items=bullets(map(label, items[:_SHOWN]))), {"choices": choices})


@tool(fields=["choices"])
def item_changes(account: Account, query: str = "", order_id: str | None = None) -> Result:
    """The swaps of an order's items for other versions that a text asks for."""
    items, choices = _items(account, order_id), []
    named = list(_named(items, query))
    if not named:
        # "Make it white" needs no name where only one item comes in other colours.
        fits = [one for one in items if (found := _product(account, one)) and wanted_options(found, query)]
        alone = fits or items
        # Of two that are alike, "blue" does not say how many are meant.
        meant = len(alone) == 1 or re.search(r"(?i)\b(?:both|all|(?<!of )them)\b", query)
        named = [(query, alone)] if meant and len({one.item_id for one in alone}) == 1 else []
    for text, some in named:
        for item in some:
            new_id, new = _other_version(account, item, text)
            after = ", ".join(map(shown, new.options.values()))
            choices.append({"id": _SWAP.format(item.item_id, new_id), "label": f"{label(item)} to {after}"})
    return Result(say("order_holds", items=bullets(map(label, items[:_SHOWN]))), {"choices": choices})


def label(item: Item) -> str:
    options = ", ".join(map(shown, item.options.values()))
    return f"{item.name} ({options})" if options else item.name


def taken_from(order: Order, ids: list[str]) -> list[Item]:
    """Raises `NotFound` unless the order holds each as often as it is listed."""
    if not ids or Counter(ids) - Counter(item.item_id for item in order.items):
        raise NotFound(say("no_such_item"))
    return [next(item for item in order.items if item.item_id == id) for id in ids]


def swaps(account: Account, order: Order, changes: list[str]) -> list[tuple[Item, str, Variant]]:
    """Each item with its replacement, which must be another version of the same product, and in stock."""
    pairs = [change.partition(_SWAP.format("", ""))[::2] for change in changes]
    found = []
    for item, (_, new_id) in zip(taken_from(order, [old for old, _ in pairs]), pairs, strict=True):
        product = _product(account, item)
        new = product.variants.get(new_id) if product and new_id != item.item_id else None
        if not new or not new.available or new.price is None or item.price is None:
            raise NotEligible(say("no_swap", item=label(item)))
        found.append((item, new_id, new))
    return found


def _items(account: Account, order_id: str | None) -> list[Item]:
    ids = [account.resolve(ORDERS, order_id)] if order_id else account.orders
    return [item for id in ids for item in account.orders[id].items]


def _product(account: Account, item: Item) -> Product | None:
    catalogue = account.shop.catalogue()
    return catalogue.products.get(catalogue.by_code.get(item.item_id, ""))


def _named(items: list[Item], query: str) -> Iterator[tuple[str, list[Item]]]:
    """For each thing that is named: the words about it, and the items, each of which is given out once."""
    left = list(items)
    for text in _NEXT_ITEM.split(query):
        said = words(text)
        hits = {item.name: set(words(item.name)) & set(said) for item in items}
        for name in dict.fromkeys(item.name for item in left):
            same, head = [item for item in left if item.name == name], words(name)[-1:]
            by_id = [item for item in same if len(item.item_id) > 3 and item.item_id in text]
            # "The desk lamp" is not also the floor lamp.
            outdone = any(hits[name] < other for other in hits.values())
            if by_id or (head and (head[0] in said or "".join(words(name)) in said) and not outdone):
                chosen = by_id[:1] or _among(same, text)
                left = [item for item in left if not any(item is one for one in chosen)]
                yield text, chosen


def _among(same: list[Item], text: str) -> list[Item]:
    """Of items with one name, those with the options that are named, as many as are asked for."""
    described = set(words(re.split(r"(?i) (?:to|for|into) ", text)[0]))
    scores = [len(described & set(words(list(item.options.values())))) for item in same]
    best = [item for item, score in zip(same, scores, strict=True) if score == max(scores)]
    head = re.escape(same[0].name.rpartition(" ")[2])
    counted = re.search(rf"(?i)\b(\d|{'|'.join(WORDS)})(?: of)?(?: (?:the|my))?(?: \S+)? {head}", text)
    several = re.search(rf"(?i)\b(?:both|all|{head}e?s)\b", text)
    count = (WORDS.get(counted[1].lower()) or int(counted[1])) if counted else len(best) if several else 1
    if count < len(best) and len({item.item_id for item in best}) > 1:
        raise NotFound(say("which_item", items=bullets(map(label, best))))
    return best[:count]


def _other_version(account: Account, item: Item, text: str) -> tuple[str, Variant]:
    """Options that the text does not name stay as they are. Otherwise the error lists what there is."""
    if not (product := _product(account, item)):
        raise NotFound(say("no_swap", item=label(item)))
    now = {name: shown(value) for name, value in item.options.items()}
    asked = wanted_options(product, text.replace(item.item_id, "") if len(item.item_id) > 3 else text)
    new = {
        name: other for name, values in asked.items() if (other := [v for v in values if v != now.get(name)])
    }
    said = set(words(text)) - set(words(item.name))
    unmet = [name for name in options_of(product) if name not in asked and set(words(name)) <= said]
    unmet += unsold_options(product, text, account.shop.catalogue())
    stocked = {id: one for id, one in product.variants.items() if one.available and id != item.item_id}
    wanted = fitting(product, {name: [value] for name, value in now.items()} | new)
    found = [(id, one) for id, one in stocked.items() if one in wanted]
    if new and not unmet and len(found) == 1:
        return found[0]
    if not stocked:
        raise NotFound(say("no_swap", item=label(item)))
    versions = (
        say(
            "version",
            options=", ".join(f"{name} {shown(value)}" for name, value in one.options.items()),
            price=money(one.price, product.currency),
        )
        for one in list(stocked.values())[:_SHOWN]
    )
    key = "version_missing" if new or unmet else "which_version"
    raise NotFound(say(key, item=label(item), versions=bullets(versions)))
