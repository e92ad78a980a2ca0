/** The methods that factorise a matrix or fit one directly. */
export const matrixMethods = {};
