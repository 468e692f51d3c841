export const getStaticProps = () => ({ props: {} })
export default ({ name }) => <h1>{name}</h1>
