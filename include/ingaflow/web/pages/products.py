"""Products' terms, side by side."""

from collections import defaultdict

from fastapi import APIRouter, Response

from ingaflow.japanese.normalize import fold
from ingaflow.lake.tables import PRODUCT_TERMS
from ingaflow.query.evidence import Row
from ingaflow.query.filters import words_of
from ingaflow.query.products import list_products, terms_of
from ingaflow.web.visit import Refusal, Visiting

router = APIRouter()
MOST_COMPARED = 8
_FIRST_COMPARED = 3
_MOST_OFFERED = 100


@router.get("/products")
def products(visit: Visiting) -> Response:
    words = words_of(visit.text("q"))
    with visit.connect([PRODUCT_TERMS]) as connection:
        known = {product["product_id"]: product for product in list_products(connection).to_pylist()}
        matching = [key for key, product in known.items() if all(word in _names(product) for word in words)]
        chosen = [key for key in dict.fromkeys(visit.query.getlist("p")) if key in known] or matching[:_FIRST_COMPARED]
        if len(chosen) > MOST_COMPARED:
            raise Refusal("many_products", most=MOST_COMPARED)
        terms = terms_of(connection, chosen)
    if visit.wants_csv:
        return visit.csv("product-terms", terms.drop_columns("product_id"))
    attributes: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for term in terms.to_pylist():
        attributes[term["attribute"]][term["product_id"]].append(term)
    others = [known[key] for key in matching if key not in chosen]
    return visit.page(
        any_product=bool(known),
        chosen=[known[key] for key in chosen],
        others=others[:_MOST_OFFERED],
        unlisted=len(others[_MOST_OFFERED:]),
        attributes=attributes,
        most=MOST_COMPARED,
    )


def _names(product: Row) -> str:
    return fold(f"{product['product'] or ''} {product['company_name'] or ''}")
