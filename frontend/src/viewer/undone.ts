/** Rewound or withdrawn. A compacted turn is not undone. */
export const isUndone = ({ fate }: { fate: string }) => fate === 'rewound' || fate === 'withdrawn'
