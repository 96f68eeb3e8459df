<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>11</PMID><Article><ArticleTitle>Tremor in a child.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleTitle>Cataract in twins.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
</PubmedArticleSet>
