"""A LangChain document compressor."""

from collections.abc import Sequence

try:
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document
except ModuleNotFoundError as error:
    raise ImportError("this needs LangChain; run `pip install 'cnatar[langchain]'`") from error

from cnatar.integrations.passages import Compressor


class CnatarCompressor(Compressor, BaseDocumentCompressor):
    """Keeps the sentences that best answer the query, within one budget for all the documents."""

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        kept = []
        for extract in self.extracts([document.page_content for document in documents], query):
            document = documents[extract.place]
            changes = {"page_content": extract.text, "metadata": document.metadata | extract.metadata}
            kept.append(document.model_copy(update=changes))
        return kept
