"""INDUCE: learning a small expression over typed operators from labelled examples.

The task is from Kapočiūtė-Dzikienė and Raškinis (2010), who apply operators breadth first to whole
collections of values until one equals the labels. The default search is bottom-up enumeration
modulo observational equivalence (Udupa et al., 2013; Albarghouthi et al., 2013) inside a
counterexample-guided loop, CEGIS (Solar-Lezama et al., 2006). Each round allows four times the work
of the last:

1. Build terms by sort and size on a working set of examples, one for each distinct collection.
2. Run small relations, such as "these two masks meet", over those terms. Each result is a test, or
   predicate, kept as one bit for each example.
3. Combine tests into decision lists (Rivest, 1987) and equivalences, then shorten the result.
4. Run each fit on all the examples. Those that it gets wrong join the working set.
5. In later rounds, enumerate deeper on a few dozen examples, and vary the nearest misses, part by
   part.
6. Spend a small share on trying every concept in order of size. This gives the proofs, and means
   that given time and memory a concept is found whenever one exists.

The invariant: nothing is a fit until `Findings` has run it on every example, and only the
exhaustive search, which trusts no hash and no probe, says that none is smaller or that none exists.
All else may guess. Choices depend on counted work and the seed; the clock only ends a run.

Labels that are not truth values take the same banks and tests, and are covered by rules. The unit
is an example for a class or a number, and a cell for a mask or a map, whose tests are masks. The
truth values of a table are covered too, since that stands up to noise, and there the concept with
the shortest description may be preferred to an exact one, as in RIPPER (Cohen, 1995).

We depart from the paper in ordering by size and not depth, in steps 2 to 5, in allowing wrong
labels, and in weighing a fit against luck. No operator is named: trials show which commute and
which are connectives, so a user's library is searched as the standard ones are.

    search, concept, saved, needs        the entry point, its result and file; operators needed
    terms, vocabulary, probes            expressions; a table as it applies to the data; its trials
    enumeration, equivalence, choices    step 1, for any sort
    relations, predicates                step 2
    decision_lists, combiner             step 3
    cegis, working_set, findings         the rounds, and step 4
    deep_search, local_search            step 5
    variations, edits                    the tests near a given one
    tables, cuts, formulas, tallies      tables: their columns; fitted constants; counts of tests
    rules, covering, pieces              other labels: the rounds, the beam, what it works with
    natives, fields                      what the language says itself: choices, lists of records
    exhaustive                           step 6
    breadth_first                        the paper's own search
    luck, description_length, ambiguity  solved or unsure
    account                              why a search failed
    tuning, work                         the values that steer it; the count of work
"""
