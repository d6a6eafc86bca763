"""A LlamaIndex node postprocessor."""

try:
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle
except ModuleNotFoundError as error:
    raise ImportError("this needs LlamaIndex; run `pip install 'cnatar[llama-index]'`") from error

from cnatar.integrations.passages import Compressor


class CnatarPostprocessor(Compressor, BaseNodePostprocessor):
    """Keeps the sentences that best answer the query, within one budget for all the nodes."""

    @classmethod
    def class_name(cls) -> str:
        return "CnatarPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        texts = [found.node.get_content(MetadataMode.NONE) for found in nodes]
        kept = []
        for extract in self.extracts(texts, query_bundle.query_str if query_bundle else None):
            found = nodes[extract.place]
            node = found.node.model_copy(deep=True)  # The index may hold the node itself.
            node.set_content(extract.text)
            node.metadata |= extract.metadata
            # LlamaIndex prints metadata into the prompt, where ours would only spend tokens.
            node.excluded_llm_metadata_keys += extract.metadata
            node.excluded_embed_metadata_keys += extract.metadata
            kept.append(NodeWithScore(node=node, score=found.score if extract.relevance is None else extract.relevance))
        return kept + [found for found, text in zip(nodes, texts, strict=True) if not text]  # Images, say.
