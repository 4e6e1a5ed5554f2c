# bioRxiv, PubMed and two journals, in Slack twice a week.
interests:
  genome editing:
    about: CRISPR base editing and prime editing, and their off-target effects
    liked:
      - doi:10.1126/science.1225829       # Cas9 as a programmable nuclease
      - doi:10.1038/s41586-019-1711-4     # prime editing
  protein structure:
    liked:
      - doi:10.1038/s41586-021-03819-2    # AlphaFold
# liked:
#   - zotero: {user: 12345, collection: Favourites, key: "${ZOTERO_KEY}"}
mute:
  keywords: [arabidopsis]
sources:
  - biorxiv: [molecular biology, bioinformatics, synthetic biology]
  - pubmed: '"prime editing" OR "base editing"'
  - journal: 1476-4687                    # Nature
  - journal: 1548-7105                    # Nature Methods
digest: {at: "09:00", days: [mon, thu], timezone: America/New_York, papers: 15}
channels:
  slack: ${SLACK_URL}                     # set in secrets.env
