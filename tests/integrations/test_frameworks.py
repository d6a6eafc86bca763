"""The compressor and the postprocessor, in the real frameworks and with no connection to anything."""

import asyncio
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from llama_index.core import SummaryIndex
from llama_index.core.llms import MockLLM
from llama_index.core.schema import ImageNode, NodeWithScore, TextNode

from cnatar import UsageError
from cnatar.integrations.langchain import CnatarCompressor
from cnatar.integrations.llama_index import CnatarPostprocessor
from cnatar.tokens import token_counter

PASSAGES = [
    "The bakery was sold to its staff. All eleven bakers keep their jobs. Bread is baked from four in the morning.",
    "",
    "The ferry resumed service on Monday. Repairs took a week.\n\nA ferry ticket costs four pounds. Dogs ride free.",
    "* * *",
    "The library opens at nine. Children's books are on the first floor. The roof was mended in May.",
    "A second boat arrives in June. A season ticket for the ferry costs ninety pounds. The board praised the crew.",
]
QUESTION = "How much does a ferry ticket cost?"


@pytest.fixture(autouse=True)
def no_connections(standard, monkeypatch):
    """LangChain sends traces if the environment asks it to."""
    standard.toolkit("en").rescorer()
    for name in "LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2":
        monkeypatch.setenv(name, "false")
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    yield
    assert not tried


def documents():
    return [Document(text, id=str(place), metadata={"page": place}) for place, text in enumerate(PASSAGES)]


def nodes():
    made = [TextNode(text=text, id_=str(place), metadata={"page": place}) for place, text in enumerate(PASSAGES)]
    return [NodeWithScore(node=node, score=0.25) for node in made if node.text]


def by_langchain(query=QUESTION, **options):
    kept = CnatarCompressor(**options).compress_documents(given := documents(), query)
    assert given == documents()
    return [(document.id, document.page_content, document.metadata) for document in kept]


def by_llama_index(query=QUESTION, **options):
    kept = CnatarPostprocessor(**options).postprocess_nodes(given := nodes(), query_str=query)
    assert given == nodes()
    assert all(found.score == found.metadata.get("cnatar_relevance", 0.25) for found in kept)
    return [(found.node_id, found.text, found.metadata) for found in kept]


both = pytest.mark.parametrize("compress", [by_langchain, by_llama_index])


@both
@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_the_passages_that_answer_share_the_budget(compress, preset):
    kept = compress(words=16, preset=preset)
    assert [(id, text) for id, text, _ in kept] == [
        ("2", "A ferry ticket costs four pounds."),
        ("5", "A season ticket for the ferry costs ninety pounds."),
    ]
    assert all(metadata["cnatar_matched"] and 0 < metadata["cnatar_relevance"] <= 1 for *_, metadata in kept)


@both
@given(st.integers(0, 120))
@settings(max_examples=12)
def test_any_budget_holds_and_the_offsets_lead_to_what_was_kept(compress, tokens):
    kept = compress(tokens=tokens)
    assert not kept or token_counter()("\n\n".join(text for _, text, _ in kept)) <= tokens
    assert kept or tokens < 12
    for id, text, metadata in kept:
        assert metadata["page"] == int(id)
        assert metadata["cnatar_spans"] == sorted(metadata["cnatar_spans"])
        assert [PASSAGES[int(id)][start:end] for start, end in metadata["cnatar_spans"]] == text.split("\n")


@both
def test_any_function_can_count(compress):
    assert 100 < len("\n\n".join(text for _, text, _ in compress(tokens=150, count=len))) <= 150


@both
def test_a_question_about_something_else_is_marked(compress):
    assert {metadata["cnatar_matched"] for *_, metadata in compress("Which enzyme unwinds DNA?")} == {False}


@both
@pytest.mark.parametrize("options", [{"words": 5, "tokens": 5}, {"tokens": -1}, {"budget": 5}, {"preset": "slow"}])
def test_a_wrong_option_is_refused(compress, options):
    with pytest.raises((UsageError, ValueError), match="|".join(options)):
        compress(**options)


def test_nothing_retrieved_is_nothing_kept():
    assert CnatarCompressor().compress_documents([], QUESTION) == []
    assert CnatarPostprocessor().postprocess_nodes([], query_str=QUESTION) == []


def test_a_passage_in_another_language_does_not_fail_the_rest():
    french = Document("Le bac est de retour depuis lundi, et les habitants de l'île sont très contents de le revoir.")
    assert CnatarCompressor(words=6).compress_documents([french, *documents()], QUESTION)[0].id == "2"


def test_in_an_asynchronous_chain():
    async def compress(query):
        return await CnatarCompressor(words=6).acompress_documents(documents(), query)

    chain = RunnableLambda(compress) | (lambda kept: [document.page_content for document in kept])
    assert asyncio.run(chain.ainvoke(QUESTION)) == ["A ferry ticket costs four pounds."]


def test_a_query_engine_prompts_with_the_extract_and_the_users_metadata_alone():
    index = SummaryIndex([found.node for found in nodes()])
    engine = index.as_query_engine(llm=MockLLM(), node_postprocessors=[CnatarPostprocessor(words=6)])
    prompt = str(engine.query(QUESTION))  # This model repeats its prompt.
    assert "page: 2\n\nA ferry ticket costs four pounds." in prompt
    assert "cnatar" not in prompt and "Monday" not in prompt
    assert index.docstore.get_node("2").text == PASSAGES[2]


def test_nodes_are_summarized_without_a_query_and_images_pass():
    assert 10 < sum(len(text.split()) for _, text, _ in by_llama_index(None, words=20)) <= 20
    image = NodeWithScore(node=ImageNode(image="AAAA"))
    assert CnatarPostprocessor(words=6).postprocess_nodes([image, *nodes()], query_str=QUESTION)[1:] == [image]
