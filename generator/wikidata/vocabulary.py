"""The Wikidata ids that Germo's logic depends on, by name."""

INSTANCE_OF = "P31"
SUBCLASS_OF = "P279"
COUNTRY = "P17"
COUNTRY_OF_ORIGIN = "P495"
LOCATED_IN = "P131"
CONTINENT = "P30"
CAPITAL = "P36"
COORDINATES = "P625"
POPULATION = "P1082"
INCEPTION = "P571"
PUBLICATION_DATE = "P577"
DISSOLVED = "P576"
CLOSED = "P3999"
HEADQUARTERS = "P159"

SEX_OR_GENDER = "P21"
CITIZENSHIP = "P27"
FAMILY_NAME = "P734"
OCCUPATION = "P106"
POSITION_HELD = "P39"
BIRTH_DATE = "P569"
BIRTH_PLACE = "P19"
DEATH_DATE = "P570"
DEATH_PLACE = "P20"

DIRECTOR = "P57"
AUTHOR = "P50"
AUTHOR_NAME = "P2093"
PERFORMER = "P175"
DEVELOPER = "P178"
CREATOR = "P170"
COMPOSER = "P86"

TAXON_NAME = "P225"
TAXON_RANK = "P105"
PARENT_TAXON = "P171"

FEMALE_FORM = "P2521"
DEMONYM = "P1549"
NATIVE_NAMES = ("P1559", "P1705", "P1476")

END_TIME = "P582"
POINT_IN_TIME = "P585"
APPLIES_TO_PART = "P518"
SOURCING_CIRCUMSTANCES = "P1480"

HUMAN = "Q5"
POLITICIAN = "Q82955"
FEMALE = frozenset({"Q6581072", "Q1052281", "Q15145779"})  # female, trans woman, cisgender woman
MALE = frozenset({"Q6581097", "Q2449503", "Q15145778"})
# country, sovereign state, historical country
COUNTRY_CLASSES = frozenset({"Q6256", "Q3624078", "Q3024240"})
# historical country, ancient city, ghost town, former municipality, abolished municipality in Italy,
# former administrative entity, destroyed building, ancient civilisation, dead language, extinct language, colony,
# state of the Holy Roman Empire
BYGONE_CLASSES = frozenset(
    {"Q3024240", "Q15661340", "Q74047", "Q19730508", "Q3685476"}
    | {"Q19953632", "Q19860854", "Q28171280", "Q45762", "Q38058796", "Q133156", "Q26830017"}
)
# What is founded, rather than built or made: organisation, business, enterprise, company, party, university,
# public and private university, football club, sports club, band, airline, newspaper, museum, bank
BODIES = frozenset(
    {"Q43229", "Q4830453", "Q6881511", "Q783794", "Q7278", "Q3918", "Q875538", "Q902104"}
    | {"Q476028", "Q847017", "Q215380", "Q46970", "Q11032", "Q33506", "Q22687"}
)
# True of an item, but never what it is: open-access publisher, member of the UN or EU, tourist attraction,
# Mediterranean country, Commonwealth realm, colonial power, geographical object, rule of law, taxon, concept, genre
INCIDENTAL_CLASSES = frozenset(
    {"Q45400320", "Q160016", "Q185441", "Q570116", "Q51576574", "Q202686", "Q20181813", "Q618123", "Q4209223", "Q16521"}
    | {"Q151885", "Q483394"}
)
# Worth saying only if nothing more exact is known: region, human settlement, administrative entity, organisation
VAGUE_CLASSES = frozenset({"Q82794", "Q486972", "Q56061", "Q43229"})
# Held or claimed by a country without lying in it: dependent, British overseas, unincorporated and disputed
# territory, insular area, overseas collectivity, Crown dependency, states with limited recognition
TERRITORIES = frozenset(
    {"Q161243", "Q46395", "Q783733", "Q15239622", "Q1352230", "Q719487", "Q185086", "Q10711424", "Q15634554"}
)
# disambiguation page, list, category, template, project page, portal, module
WIKIMEDIA_PAGES = frozenset({"Q4167410", "Q13406463", "Q4167836", "Q11266439", "Q14204246", "Q4663903", "Q15184295"})
# species, genus, family, order, class, phylum: the ranks by which a first sentence places a taxon
MAIN_RANKS = ("Q7432", "Q34740", "Q35409", "Q36602", "Q37517", "Q38348")
