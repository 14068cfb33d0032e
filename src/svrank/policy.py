"""The hand-set numbers of the ranking, each with its unit and its reason.

A gene's odds of being the cause are the prior's, times the factors that rank/odds.py lists:

    call_weight x effect x disease_weight x genotype_weight x fit x family_weight

The three weights of the call, the disease and the genotype are fitted, and are in data/score_weights.json.
Here are the rest, and then the filters, the naming of diseases and small variants.
None of these numbers is fitted unless its comment says so. Most are judgements of how often such causes
occur. A "weight" multiplies the score, and 1 leaves it as it is.

summary.json records a digest of these values, so results that were made with different ones can be told
apart. Numbers that a standard, a file format or a trained model fixes are kept beside their code. So are the
tolerances with which calls are read, lifted and laid against a transcript.
"""

# ---- The answer

# The probabilities from which a candidate's tier is `strong`, and `possible`. Judgements: most strong
# candidates should be the cause, and one chance in twenty is worth a geneticist's time.
STRONG = 0.8
POSSIBLE = 0.05
# A factor on the odds that two events are both causes, as in a double diagnosis or an unbalanced
# translocation. A judgement. Without it, a strong candidate would hide a second one.
SECOND_CAUSE = 0.02

# ---- Effect: the chance that an event disables a gene

# Chances, added to the network's. Few pathogenic noncoding SVs are labelled, so it cannot learn these
# mechanisms. The values are judgements.
SPLICE_EFFECT = 0.4
PROMOTER_EFFECT = 0.3
REGULATORY_EFFECT = 0.9  # for a region that is known to regulate the gene
ENHANCER_EFFECT = 0.8  # for the loss of all the enhancers of a gene that wholly relies on them
# A chance, added likewise. The network learnt from coding genes, and makes little of an RNA gene's loss.
LOST_RNA_EFFECT = 0.8

# Bases from a coding exon within which a deletion or an insertion may upset splicing. A judgement.
SPLICE_REACH = 15
# Bases upstream of a transcript that count as its promoter. A judgement.
PROMOTER_REACH = 500
# Bases. A longer call takes in a known regulatory region only incidentally: it is a false junction, or it
# acts through its many genes.
LONGEST_REGULATORY = 10_000_000

# Shares of the network's score. It reads any exon lost or gained as damage, so only this much is kept where
# the exon is probably unharmed. None is 0, since a call may be part of a rearrangement that the caller did
# not resolve.
KEPT_BY_MECHANISM = {"pseudogene": 0.01, "copied elsewhere": 0.1, "left intact": 0.25}
# The share of gains that lie in tandem, and so break the gene that they lie within. It is kept of the
# network's score when no junction shows where the copy is.
IN_TANDEM = 0.8

# A chance. genes.tsv lists a gene that an event does not touch, with no known mechanism, if its effect is at
# least this. It changes no score. A judgement: about 1% of ClinVar's noncoding SVs are pathogenic.
PLAUSIBLE_EFFECT = 0.01

# ---- Effect of the events that lists judge, and not the network. These are chances, and all are judgements.

# A disease repeat that is past its pathogenic threshold.
EXPANDED_EFFECT = 0.95
# One whose motif or whole length the reads do not show, or a premutation that has diseases of its own.
POSSIBLY_EXPANDED_EFFECT = 0.5
# One that is measured as normal, by reads that are too short to measure a pathogenic allele.
UNMEASURED_EFFECT = 0.1
# One between the normal and the pathogenic range. Many healthy people have such an allele at some locus.
INTERMEDIATE_EFFECT = 0.02

# A deletion of mitochondrial genes. It has all of that from this share of the molecules, and below it less in
# proportion. The share is low because blood has far less of a deletion than muscle does.
MITOCHONDRIAL_EFFECT = 0.9
FULL_HETEROPLASMY = 0.05

# Long homozygosity over a chromosome's imprinted genes, and elsewhere on that chromosome.
DISOMY_EFFECT = 0.6
DISOMY_ELSEWHERE_EFFECT = 0.2
# Bases: the shortest run that counts over the imprinted genes, and the shortest elsewhere. Outbred people
# seldom have a run of over 5 Mb.
SHORTEST_OVER_IMPRINTED = 5_000_000
SHORTEST_DISOMY = 10_000_000
# Other chromosomes with such a run, from which the parents are likely to be related, and the share of the
# effect that is then kept.
FEWEST_RUNS_OF_RELATED_PARENTS = 2
KEPT_WITH_RELATED_PARENTS = 0.1

# The disease weight of all these is LISTED_WEIGHT x effect to the power LISTED_POWER. A sure finding then
# counts about as an exon's deletion does, and an unsure one, which many healthy people have, very little.
LISTED_WEIGHT = 30.0
LISTED_POWER = 2

# ---- Effect through a gene's enhancers, which lie in its "landscape"

# Bases from the gene's start beyond which its landscape never reaches. A judgement.
FARTHEST_ENHANCER = 2_000_000
# Bases on each side of the gene's start that stand in for its TAD where there is none, as on X and Y.
REACH_WITHOUT_A_DOMAIN = 400_000
# Bases of landscape per gene at which a gene half relies on distant enhancers. A gene beside a desert relies
# on them more than one in a crowd does.
HALF_RELIANT_ROOM = 300_000
# What a base counts for, where one in a regulatory element adds 1. Every base counts a little, because the
# catalogues of elements are incomplete. One in a FANTOM5 enhancer adds the second number times its
# conservation.
ANY_BASE = 0.1
CONSERVED_ENHANCER_BASE = 20
# The power of a gene's mean percentile by pHaplo and LOEUF, which stands for its dosage sensitivity where
# ClinGen says less. A judgement, by which only the most constrained genes come near 1.
CONSTRAINT_POWER = 2
# What a copied enhancer counts for, against a lost one. A judgement.
GAINED_ENHANCERS = 0.5
# The share of a gene's enhancers from which the mechanism is called `enhancers`. A judgement.
NOTABLE_ENHANCER_SHARE = 0.02
# Bases. Shorter events, which are most of a genome, count only where they lie beside a gene.
SHORTEST_FOR_ENHANCERS = 1000

# ---- Fit: how well a gene's diseases explain the phenotype

# The chance that the terms say nothing of the cause. Setting it aside means that no gene is ever ruled out.
UNRELATED_TERMS = 0.05
# The share of patients who are taken to show a term for which HPO states no frequency: as likely as not.
UNSTATED_FREQUENCY = 0.5
# Patients added on each side of a count such as 3/4, so that one patient of one does not mean "always".
PSEUDOCOUNT = 0.5
# The least information that a term is taken to carry. A term that every disease shows has none, and its
# closeness to a disease would divide by zero.
LEAST_INFORMATION = 0.1
# The share of a disease's patients who must show a term for it to be a hallmark. It takes in HPO's
# "very frequent" and "obligate".
HALLMARK = 0.85
# A factor on a disease's odds for a hallmark that was excluded in the patient. It is mild, because curators
# list as excluded much of what the true disease can show.
EXCLUDED_HALLMARK = 0.6
# The share of a fit that goes to each of dominant and recessive when the inheritance is not known.
UNKNOWN_MODE_SHARE = 0.5
# The share of the shorter name's words that two entries must have in common to be taken as one disease, so
# that one which states no inheritance can take the other's. A judgement.
NAMESAKE_SHARE = 0.6

# Likelihood ratios of a gene with no known disease, against the average gene that has one. The second holds
# with the embeddings, and is lower because they raise a few such genes a hundredfold.
WITHOUT_A_DISEASE = 0.2
WITHOUT_A_DISEASE_EMBEDDED = 0.1
# The power of the embedding's ratio for a gene with a known disease. It is small, because the gene's diseases
# have already had their say.
EMBEDDING_BESIDE_A_DISEASE = 0.2

# The power of a gene's Jaccard index in the literature, and the least likelihood ratio that a gene gets from
# it. These two give the causal genes of the development patients about the highest likelihood.
LITERATURE_POWER = 2
LITERATURE_FLOOR = 0.1
# The share of genes that have a known disease. It scales the literature's ratios so that the average one of
# them has a ratio near 1.
GENES_WITH_A_DISEASE = 0.26
# The highest likelihood ratio from phrases that HPO lacks. The literature shares out a fixed total among the
# genes, so one article on a stray phrase would otherwise outweigh all the terms.
MOST_FROM_PHRASES = 3.0

# The best gene's likelihood ratio, for an earlier release's stage file that kept neither it nor the means to
# work it out. Symptoms in the literature, and tables of gene scores, give a few hundred.
USUAL_BEST_RATIO = 300.0

# ---- Fit of a loss or gain that is pathogenic as a whole

# The least likelihood of such an event's key gene, against the average disease gene's. HPO seldom links these
# syndromes to a gene, so terms that fit none of their genes say nothing against them. A judgement. It is
# above 1 so that a common term which fits a bystander's disease does not put that gene first.
SYNDROME_FIT = 4.0
# The share of a syndrome's fit that its other genes get. The key gene then leads, unless another gene's own
# disease fits better.
BESIDE_THE_KEY_GENE = 0.5
# The share of an established region that an event must cover to count as it. A judgement.
REGION_COVERED = 0.8
# Bases. A loss or gain that a karyotype would show is seldom harmless, whichever genes it holds.
VISIBLE_ON_A_KARYOTYPE = 10_000_000
# Bases. A longer gain has a phenotype of its own, and not that of a microduplication which it holds.
LONGEST_MICRODUPLICATION = 15_000_000
# A ratio of lengths. A false junction spans regions by chance, so a call that rests on its junction counts as
# a region only if it is at most this many times as long as the part of the region that it covers.
JUNCTION_TO_REGION = 2

# ---- Genotype weight

# Allele frequencies from which a variant's weight falls off. Healthy people carry the alleles of a recessive
# disease, so those may be far commoner.
DOMINANT_AF = 0.0002
RECESSIVE_AF = 0.01
# How far a call of unknown zygosity is taken to leave a working copy: as likely as not.
SINGLE_IF_UNKNOWN = 0.5

# ---- Call weight: how far a call can be believed

# Bases. A loss or gain longer than this, with reads across its junction but no change in depth, is
# usually an error of alignment between two copies of a repeat.
LONGEST_SURE_JUNCTION = 1_000_000
# Bases of a junction from which a depth caller's silence counts against it, in a file that has a whole
# genome's calls. From the second length it counts in any depth caller's file, and the junction is also taken
# for unconfirmed.
SHORTEST_DOUBTED_BY_DEPTH = 10_000
SHORTEST_DENIED_BY_DEPTH = 100_000
# Bases. Read depth says little of a shorter call.
SHORTEST_FOR_DEPTH = 1000
# Bases. A segmental duplication is at least this long, so a shorter junction does not join two of them.
SHORTEST_BETWEEN_DUPLICATIONS = 1000

# The passing calls that a caller must have for their median quality and counts of reads to mean something.
FEWEST_CALLS_TO_COMPARE = 30
# Bases within which the ends of two calls crowd each other: about the length of a fragment of short reads.
CROWDED_WITHIN = 1000
# The frequency in gnomAD from which a CNV marks a place where the copy number varies.
COMMON_CNV = 0.05
# Bases of microhomology at a junction that are no sign of anything. Breaks are often repaired over so many.
USUAL_HOMOLOGY = 10
# Bases from which a junction joins two places of the genome, and is no longer a fault of local alignment.
SHORTEST_FAR_JUNCTION = 100_000
# The most rare calls that a file may have and be taken for a curated list. A raw genome has hundreds.
MOST_CURATED_CALLS = 100
# The rivals that a caller's call is taken to have, beyond those in its file. A judgement.
UNSEEN_RIVALS = 0.1
# The same for a long junction that no depth confirms, in a file too short to show how many such the caller
# makes. The whole genomes of short reads have from about this many upwards.
RIVALS_OF_AN_UNCONFIRMED_JUNCTION = 10.0

# ---- Family weight

# A factor on the disease weight of an SV that both parents were genotyped for, and lack. A judgement: most
# dominant causes arise de novo, and under a tenth of a healthy child's rare calls seem to.
DE_NOVO = 10.0
# Weights, all of them judgements. A healthy carrier does not clear a variant, since penetrance can be low.
CARRIED_BY_A_HEALTHY_PARENT = 0.1
UNDECIDED_INHERITANCE = 0.5  # a parent has no call, or carries it and may or may not be affected
NOT_CALLED_IN_THE_PATIENT = 0.1
# For an event that seems de novo only because a parent's own file lacks it. Callers miss some true calls.
UNSEEN_IN_A_PARENT = 0.8
# For each affected relative who lacks the patient's genotype. They may have another cause of a like disease.
LACKED_BY_AN_AFFECTED_RELATIVE = 0.05
UNSEEN_IN_AN_AFFECTED_RELATIVE = 0.2  # if all that shows it is that their own file has no such call
UNDECIDED_IN_AN_AFFECTED_RELATIVE = 0.7  # if they have no call
# For each healthy relative, other than a parent, who has the genotype. A dominant disease spares carriers far
# more often than a recessive one spares those with no working copy.
CARRIED_BY_A_HEALTHY_RELATIVE = 0.3
BIALLELIC_IN_A_HEALTHY_RELATIVE = 0.1
# The least that all those relatives leave together, since one wrong status or sample misleads for them all.
LEAST_SEGREGATION = 0.001
ON_THE_SILENT_COPY = CARRIED_BY_A_HEALTHY_PARENT  # the most for the silent copy of an imprinted gene

# ---- When two calls are one allele: called twice in the patient, or in the patient and a parent

# A reciprocal overlap, or the ratio of two insertions' lengths. A judgement.
SAME_ALLELE = 0.8
# A reciprocal overlap that is enough if the confidence intervals meet at both ends. It is lower because one
# marker is much of a small array call.
SAME_IF_IMPRECISE = 0.5
# Bases between two insertions, or between the ends of two junctions. A judgement.
SAME_PLACE = 200
# Bases. No read spans a longer duplication, so none is called as an insertion in a relative.
LONGEST_GAIN_AS_INSERTION = 200_000
# Bases between an SV and a long indel within which they may be one call. Callers place an indel differently
# along a repeat.
SAME_INDEL_WITHIN = 1000

# Bases between the ends of two callers' junctions, beyond their confidence intervals.
SAME_JUNCTION = 1000
# Two calls are too alike to rule each other out if, each widened by so many bases, they overlap by this much.
SIMILAR_WITHIN = 1000
SIMILAR_OVERLAP = 0.3
# The least share of the patient's calls of one kind that a relative's files must have, to be taken as able to
# show that kind. Even unrelated people share about half.
LEAST_SHARED_OF_A_KIND = 0.25
# A parent has every allele for which the child is homozygous. Files that lack more of those miss too much.
MOST_MISSED_IN_A_PARENT = 0.1
# The percentile for the phenotype from which a gene beside a declined one is one that the test was asked for.
SUSPECTED_GENE = 0.95

# ---- When a call by depth and a call by a junction are one allele. These are judgements too.

# Bases by which the call by depth may stick out at each end: this share of its length, within these bounds.
DEPTH_SLACK_SHARE = 0.1
DEPTH_SLACK = 3000
WIDEST_DEPTH_SLACK = 100_000
# Bases by which an exome caller's call may stick out beyond its first or last exon.
TARGET_PADDING = 300
# The least ratio of the junction's span to the call by depth.
LEAST_SPAN_TO_SEGMENT = 0.25
# Bases. A longer junction is too often false to take in a call by depth, unless such calls cover this share.
LONGEST_EXPLAINING_SPAN = 100_000
CONFIRMING_SHARE = 0.8
# The share of a junction's span that calls by depth must cover for it not to count as lacking depth.
DEPTH_BEARS_OUT = 0.5

# ---- When two segments are one CNV. Judgements; PennCNV's own tool bridges gaps of twice this share.

# The longest gap: as a share of the two segments, as a multiple of the shorter one, and in bases.
GAP_SHARE = 0.1
GAP_TO_SHORTER_SEGMENT = 2
LONGEST_GAP = 500_000
# The share of the shorter segment by which two may overlap.
SEGMENTS_OVERLAP = 0.1
# Bases of both segments from which a centromere, or other heterochromatin, between them is no gap.
SHORTEST_ACROSS_A_CENTROMERE = 5_000_000
# Bases. Shorter calls are joined only if they say that they rest on depth: two may be one from each parent.
SHORTEST_UNEXPLAINED_SEGMENT = 50_000

# ---- Frequency: when a call is a population's site. These are judgements of how far callers differ.

# Reciprocal overlaps: after the call's ends are moved within their confidence intervals, and the least before
# that, however wide the intervals are.
SITE_OVERLAP = 0.7
SITE_OVERLAP_AS_CALLED = 0.35
# Bases between two insertions or the ends of two junctions, and the most that a confidence interval adds.
SITE_DISTANCE = 100
SITE_WIDEST_SLACK = 1000
# The least ratio of two insertions' lengths, where both are known.
SITE_LENGTH_RATIO = 0.5
# A call changes a tandem repeat's length if it is an insertion within so many bases of it, or a loss or gain
# with this share of its bases inside it. An aligner puts a disease repeat's long allele farther off.
REPEAT_REACH = 50
DISEASE_REPEAT_REACH = 100
INSIDE_A_REPEAT = 0.7
# The share of the call's change in length that a haplotype must have, or exceed, to count as carrying it.
SHARE_OF_A_CHANGE = 0.7

# ---- Frequency: how much of it is believed, and what it filters

# People, and their alleles. So few may be other patients, or well carriers, so they show nothing. Most of
# gnomAD's sites with up to four alleles in its smallest ancestry group are rare overall.
FEW_PEOPLE = 2
FEW_ALLELES = 2 * FEW_PEOPLE
# The same for Cao's 11 people by long reads. Four would be a fifth of their alleles, and they are not one of
# many groups from which the highest is picked. Among 57 other genomes, the sites with two to four alleles
# there were nearly all common.
FEW_LONG_READ_ALLELES = 1
# Standard deviations, for the one-sided 95% lower bound of a count. Only that bound counts against a call.
CREDIBLE_Z = 1.645
# The least share of a gnomAD ancestry group that is taken to be genotyped at a site. It is lower for a group
# of up to TINY_GROUP chromosomes, of which a few people left out are a large share.
LEAST_GENOTYPED = 0.9
LEAST_GENOTYPED_IF_TINY = 0.5
TINY_GROUP = 64
# A share of the controls. A call that more of them carry is taken for an artefact of the batch.
ARTEFACT_SHARE = 0.5
# Controls who must carry an established cause of disease before it can be filtered. Three relatives, or three
# patients with one diagnosis, may be the whole of a tiny batch.
FEWEST_CARRIERS_TO_OVERRULE = 4
# A share of the controls. A change to one gene is not the diagnosis of more of a batch than this, though a
# recurrent region may be.
LARGEST_SHARE_FOR_A_GENE = 0.1

# ---- Naming the disease. These choose the name, and leave the score as it is.

# The damage to a gene's other copy, from 0 to 1, from which a recessive disease is named. A judgement.
LIKELY_SECOND_HIT = 0.1
# The effect from which a gene's disease is named for a change to its enhancers. Nearly any large SV takes a
# few enhancers of some disease gene.
NAMED_ENHANCER_EFFECT = 0.1
# The rest multiply a disease's chance of being named among those of its gene.
# The power of its number of terms. The fit favours diseases with few terms, but a gene's usual disease is the
# most fully described.
NAMING_SIZE_POWER = 1.5
# A factor for each of the patient's terms that it shows, up to so many terms. A reader expects the disease
# that shows most of them.
NAMING_PER_TERM_SHOWN = 3.0
NAMING_MOST_TERMS = 40
# Orphanet splits a disease into forms that a few terms cannot tell apart, so OMIM's entry is preferred.
NAMING_ORPHANET_SUBTYPE = 0.1
# OMIM numbers its entries in order, and a gene's later diseases are mostly rare allelic forms.
NAMING_RARE_FORM = 0.4
# For Duchenne or Becker muscular dystrophy, when the reading frame speaks for the other. That rule holds for
# over nine patients in ten.
NAMING_AGAINST_THE_FRAME = 0.07

# ---- Small variants

# How far a variant stands for a lost copy of its gene, from 0 to 1, by its consequence. Judgements.
TRUNCATING_DAMAGE = 1.0
PROTEIN_CHANGING_DAMAGE = 0.5
NEAR_SPLICE_SITE_DAMAGE = 0.25
PREDICTED_HARMLESS_DAMAGE = 0.1  # changes the protein, but SIFT and PolyPhen-2 find it harmless

# ---- Genotypes and depth where the fitted weights do not apply: for small variants, and by DeepSVP's methods

# Weights for a recessive disease. One damaged copy is not dismissed, since the damage to the other may be
# unseen. Both rise towards 1 with a second hit. The values are judgements.
ONE_OF_TWO_COPIES = 0.2
UNKNOWN_COPIES = 0.5
# A weight. A dominant disease seldom comes from both copies of an autosomal gene.
HOMOZYGOUS_BUT_DOMINANT = 0.1
# A weight for a junction over which a depth caller, who would have seen the change, calls none. CNVnator
# misses about this share of one genome's common deletions of over 5 kb.
DENIED_BY_DEPTH = 0.25
